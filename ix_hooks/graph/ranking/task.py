"""What a task's text offers to search with: a title, paths, stack frames, names and messages."""

import re

from ix_hooks.core.search.writing_systems import is_unspaced
from ix_hooks.graph import languages
from ix_hooks.graph.ranking.commit_style import without_conventions
from ix_hooks.graph.ranking.frames import Place, places_in
from ix_hooks.graph.ranking.terms import terms_of

# Of a longer text, only the beginning and the end are read.
MAX_TEXT = 16_000
MAX_TITLE = 200
MAX_PLACES, MAX_NAMES, MAX_PARTS, MAX_MESSAGES = 60, 50, 8, 12

_NAME = re.compile(r"(?<![\w/.\\-])\.?([^\W\d]\w*(?:(?:\.|::|#)[^\W\d]\w*)*)(?![\w/\\])")
# Chinese, Japanese, Thai and their neighbours are written without spaces, even around a name.
_UNSPACED = r"[^\x00-\u0dff\u0f00-\u0fff\u10a0-\u177f\u1800-\u2fff]+"
_MESSAGE = re.compile(
    r"(?:Error|Exception|Warning|error|panic|[EW]\d{3})(?:\)?:|\)) (.{12,})"
    r"""|["'`“]([^"'`”\n]{12,200})["'`”]"""
)
# What people say to an agent about the work and not about the code. These still rank, but prove nothing.
_SHOP_TALK = """
    add agent ahead answer anything approach ask back best better branch bug build bump call change
    changelog check ci clean code codebase comment commit continue create day dependency describe diff doc
    documentation done earlier else error everything explain fail far file fine finish first fix get git
    github give go good great hello help idea install issue keep know last later line lint list look lot
    main make master merge message much need new next nice nothing ok okay one open overview plan pr
    previous problem project pull push question read readme ready rebase release remote repo repository
    request revert review right run see short show something start step still stop suite summarize summary
    sure tag take tell test thing think time today try understand undo update use version want way well
    work write wrong yes yesterday"""
SHOP_TERMS = frozenset(terms_of(_SHOP_TALK))


class Name:
    def __init__(self, text: str) -> None:
        self.text = text
        self.in_title = False
        self.in_prose = False  # as opposed to pasted code or output
        self.is_quoted = False
        self.stands_out = False  # in Latin letters, beside Chinese or the like
        self.is_code = False  # written as only code is: called, quoted, dotted or specific


class Task:
    def __init__(self, text: str) -> None:
        text = text.strip()
        if len(text) > MAX_TEXT:
            text = f"{text[: MAX_TEXT // 2]}\n{text[-MAX_TEXT // 2 :]}"
        text = text.encode(errors="replace").decode()
        if "\x1b" in text:  # pasted from a terminal, whose colour codes would join the next word
            from ix_hooks.core.redact.invisible import visible

            text = visible(text)
        # Comments are an issue template's instructions, not its author's words.
        text = re.sub(r"(?s)<!--(?:(?!<!--).){0,1000}?-->", " ", text).strip()
        if not text.isascii():
            import unicodedata  # which most prompts need not load

            text = unicodedata.normalize("NFC", text)  # an accent that stands apart would end a name
            text = re.sub(_UNSPACED, r" \g<0> ", text)
        self.text = text = without_conventions(text)
        lines = text.splitlines() or [""]
        self.title = lines[0][:MAX_TITLE]
        self.title_words = set(re.findall(r"\w+", self.title.lower()))
        self.places: list[Place] = []
        self.names: dict[str, Name] = {}
        body, prose = [], []
        is_fenced = False
        for number, line in enumerate(lines):
            is_fenced ^= line.count("```") % 2 == 1
            places = places_in(line, number)
            self.places += places
            if len(line) < 300 and number and any(place.depth is not None for place in places):
                # A frame's folders, such as `site-packages`, say nothing about the task.
                body += [place.function for place in places]
                continue
            line = re.sub(r"https?://\S+", " ", line)
            is_prose = not number or (not is_fenced and _is_prose(line))
            self._read_names(line, not number, is_prose)
            body.append(line)
            if is_prose:
                prose.append(line)
        # Paths in the author's own words first, then frames from the innermost out.
        self.places.sort(key=lambda place: (place.depth is not None, place.depth or 0))
        distinct = {(p.path, p.line, p.function, p.depth is None): p for p in self.places}
        self.places = list(distinct.values())[:MAX_PLACES]
        self.body, self.prose = "\n".join(body), "\n".join(prose)
        found = (error or quoted for error, quoted in _MESSAGE.findall(text))
        self.messages = list(dict.fromkeys(m[:200] for m in found if m.count(" ") > 1))[:MAX_MESSAGES]

    def _read_names(self, line: str, is_first: bool, is_prose: bool) -> None:
        for match in _NAME.finditer(line):
            text = match[1].replace("::", ".").replace("#", ".")
            if not 2 < len(text) < 200 or text.count(".") >= MAX_PARTS or languages.is_program(text):
                continue
            name = self.names.setdefault(text, Name(text))
            before, after = line[match.start() - 1 : match.start()], line[match.end() : match.end() + 1]
            name.in_title |= is_first and match.start() < MAX_TITLE
            name.in_prose |= is_prose
            name.is_quoted |= before == "`"
            name.stands_out |= is_prose and _stands_out(match)
            is_dotted = "." in match[0] or "." in text
            name.is_code |= name.stands_out or name.is_quoted
            name.is_code |= after == "(" or is_dotted or is_specific(text)

    def likely_names(self) -> list[Name]:
        """List the names that may mean a definition, with the author's own ahead of what was pasted."""
        names = [n for n in self.names.values() if n.is_code or n.in_title or n.text[0].isupper()]
        return sorted(names, key=lambda n: (not n.in_title, not n.is_code, not n.in_prose))[:MAX_NAMES]


def is_specific(name: str) -> bool:
    """Tell whether a name has an inner capital or an underscore, as no English word does."""
    has_inner_capital = not name.isupper() and name[1:] != name[1:].lower()
    return len(name) > 3 and (has_inner_capital or ("_" in name and not name.startswith("__")))


def _stands_out(name: re.Match[str]) -> bool:
    line = name.string
    if line.isascii() or not name[1].isascii():
        return False
    before = line[max(0, name.start() - 4) : name.start()].rstrip(" `")[-1:]
    after = line[name.end() : name.end() + 6].lstrip(" `()")[:1]
    return is_unspaced(before) or is_unspaced(after)


def _is_prose(line: str) -> bool:
    words = line.split()
    plain = sum(word.rstrip(".,:?!").isalpha() for word in words)
    is_wordy = plain > 3 and 2 * plain > len(words)
    is_mostly_unspaced = not line.isascii() and 4 * sum(map(is_unspaced, line)) > len(line)
    return (is_wordy or is_mostly_unspaced) and not line.startswith(("    ", ">>>", "from "))
