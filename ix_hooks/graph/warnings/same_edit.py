"""Finds the siblings and copies that still hold the code which a change has replaced.

Most code that resembles an edited line is right to stay as it is. So a place counts only if it is one of very
few, and there is a further sign: the edit was made repeatedly, or the place is in a function of the same
name, or all that is around it is a copy.

A compound name that was replaced, and now stands only in much the same line elsewhere, is a sign too. An edit
that was seldom made counts only in a small change, where it stands nearly alone. Among many others it is a
step in reworking that one piece of code.

Tests, migrations, style sheets, and generated or vendored files are not compared.
"""

from collections import Counter
from collections.abc import Iterator

from ix_hooks.graph.facts import Definition
from ix_hooks.graph.verify.findings import SAME_EDIT
from ix_hooks.graph.warnings.choice import ALIKE, COPIED, REPEATED, Suspicion
from ix_hooks.graph.warnings.code import Code, words_in
from ix_hooks.graph.warnings.corpus import Corpus, family
from ix_hooks.graph.warnings.edits import Edit, edits_between
from ix_hooks.graph.warnings.places import Place, Places
from ix_hooks.graph.warnings.survey import is_code, is_compound

# So many different edits are looked for, first those that were made most often, or in files with few others.
MAX_EDITS = 150
_MAX_PLACES = 6
# The share of the words around two places that makes one a copy of the other, or related to it.
_COPY, _RELATED = 0.75, 0.5
_MAX_SIBLINGS = 4
# An edit that was seldom made counts if it has so few others within so many lines, in a change of so many.
_MAX_NEARBY, _NEARBY, _SMALL_CHANGE = 3, 10, 20
_QUOTED = 50


def same_edits(corpus: Corpus) -> Iterator[Suspicion]:
    groups = _grouped(corpus)
    made = [edit for edits in groups for edit in edits]
    for edits in groups[:MAX_EDITS]:
        if not _may_carry_over(edits, made):
            continue
        places = Places(corpus, edits)
        for place in places.all[:_MAX_PLACES]:
            if suspicion := _judged(corpus, places, place):
                yield suspicion


def _may_carry_over(edits: list[Edit], made: list[Edit]) -> bool:
    """Tell a fix from one step in the reworking of some code, which is particular to that code."""
    if len(edits) > 2:
        return True
    first = edits[0]
    if len(edits) == 2 and first.old and first.new:
        return True
    beside = [each for each in made if each.code is first.code and abs(each.line - first.line) <= _NEARBY]
    return len(beside) <= _MAX_NEARBY and len(made) <= _SMALL_CHANGE


def _grouped(corpus: Corpus) -> list[list[Edit]]:
    groups: dict[object, list[Edit]] = {}
    in_file: Counter[str] = Counter()
    for path in corpus.changed:
        if corpus.survey.before(path) and corpus.survey.text(path):
            for edit in edits_between(corpus.before(path), corpus.now(path)):
                groups.setdefault((family(path), edit.old, edit.new), []).append(edit)
                in_file[path] += 1
    return sorted(groups.values(), key=lambda edits: (-len(edits), in_file[edits[0].code.path]))


def _judged(corpus: Corpus, places: Places, place: Place) -> Suspicion | None:
    path, edit = place.code.path, place.edit
    model = f"{edit.code.path}:{edit.line}"
    is_seen = path in corpus.survey.changes
    if is_seen and _is_in_new_code(corpus, place):
        return None
    if len(words_in(place.code.rows[place.line - 1])) < 2:  # such as `try {`, which is in any code
        return None
    if _is_last_in_changed_file(places, place) if is_seen else _is_last_of_many(places, place):
        grounds, reason = REPEATED, f"it was made in {len(places.edits)} places, such as {model}"
    elif name := _sibling_function(corpus, places, place):
        grounds, reason = COPIED, f"it was made in the {name}() at {model}"
    elif _is_copy(places, place, is_seen):
        grounds, reason = COPIED, f"it was made in nearly the same code at {model}"
    elif not is_seen and _has_last_use(corpus, places, place):
        grounds, reason = ALIKE, f"it was made at {model}, and no other file has the old code"
    else:
        return None
    problem = f"the same edit is probably needed here: {reason}"
    return Suspicion(grounds, corpus.survey.finding(path, place.line, problem, SAME_EDIT, _described(edit)))


def _is_in_new_code(corpus: Corpus, place: Place) -> bool:
    """Tell whether the change itself wrote the line, and so means it."""
    row, path = place.code.rows[place.line - 1], place.code.path
    return place.code.rows.count(row) > corpus.before(path).rows.count(row)


def _files(places: list[Place]) -> int:
    return len({place.code.path for place in places})


def _is_last_of_many(places: Places, place: Place) -> bool:
    """Judge by how often the edit was made, in a file that the change has not touched."""
    if len(places.edits) < 2:
        return False
    is_spread = len({edit.code.path for edit in places.edits}) > 1
    if is_spread and place.left and len(place.shared) >= 5 and _files(places.comparable(place)) == 1:
        return True
    if places.is_common or not places.fits_pattern(place):
        return False
    shared = places.pattern.shared
    if len(shared) >= 3:
        return _files(list(filter(places.fits_pattern, places.all))) <= 2
    is_telling = len(shared) == 2 or any(map(is_compound, shared))
    return is_telling and _files(places.all) == 1


def _is_last_in_changed_file(places: Places, place: Place) -> bool:
    """Ask for more where the author has been, and has probably seen the place."""
    if len(places.edits) < 2 or places.is_common or len(places.all) > 1 or not place.edit.new:
        return False
    least = 2 if place.edit.old else 3
    return places.fits_pattern(place) and len(places.pattern.shared) >= least


def _sibling_function(corpus: Corpus, places: Places, place: Place) -> str:
    """Give the name of the function around a place, if the edit was made in another of that name."""
    edit = place.edit
    is_replacement = bool(edit.old and edit.new)
    if not is_replacement and (len(places.edits) < 2 or not edit.new):
        return ""
    if not place.has_the_lines() or len(places.comparable(place)) > _MAX_SIBLINGS or len(place.shared) < 2:
        return ""
    edited = _function_at(corpus, edit.code, edit.code.line_at(edit.start - (not edit.old)))
    if not edited or edited.name not in place.code.text:
        return ""
    # What follows a function is not in it, and a new name or signature is for the checks of callers.
    line = edit.code.line_at(edit.start)
    if line > edited.end or edited.name in edit.old:
        return ""
    if line == edited.line < edited.end and len(places.edits) < 2:
        return ""
    # Constructors and plain functions share a name without being versions of one another.
    if (edited.kind == "function" or edited.role == "constructor") and place.likeness < _RELATED:
        return ""
    sibling = _function_at(corpus, place.code, place.line)
    if not sibling or sibling.name != edited.name:
        return ""
    if (place.code.path, sibling.key) == (edit.code.path, edited.key):
        return ""
    return edited.name


def _function_at(corpus: Corpus, code: Code, line: int) -> Definition | None:
    functions = [each for each in corpus.definitions(code) if each.kind in ("function", "method")]
    return next((each for each in reversed(functions) if each.start <= line <= each.end), None)


def _is_copy(places: Places, place: Place, is_seen: bool) -> bool:
    if not place.left or len(place.shared) < 3 or place.likeness < _COPY:
        return False
    has_old_line = bool(place.edit.old and place.edit.new) and place.has_the_lines()
    if is_seen:
        return has_old_line and len(places.all) == 1 and not places.is_common and len(place.shared) >= 8
    if has_old_line:
        return _files(places.comparable(place)) <= 2
    return bool(place.right) and not places.is_common and _files(places.all) == 1


def _has_last_use(corpus: Corpus, places: Places, place: Place) -> bool:
    """Tell whether a telling word was replaced, and now stands only here, in much the same line."""
    edit = place.edit
    if places.is_common or _files(places.all) > 1 or len(place.shared) < 5 or not words_in(edit.new):
        return False
    words = filter(is_compound, words_in(edit.old))
    return any(corpus.naming(word) == [place.code.path] for word in words)


def _described(edit: Edit) -> str:
    """Say what the edit was, if that is a matter of a few plain words."""
    old, new = (" ".join(tokens) for tokens in (edit.old, edit.new))
    if (
        old.isidentifier()
        and new.isidentifier()
        and len(old + new) <= 2 * _QUOTED
        and is_code(edit.code.path)
    ):
        return f"{old} became {new}"
    return ""
