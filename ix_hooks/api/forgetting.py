"""`forget`, across memory, lessons and the turns from which either could be learnt again."""

import html
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ix_hooks.api.answers import Answer
from ix_hooks.api.past_transcripts import known_transcripts, stored_sessions_of, transcripts_of
from ix_hooks.api.withholding import withhold
from ix_hooks.core import activity
from ix_hooks.core.context import notify
from ix_hooks.core.privacy import journal
from ix_hooks.core.privacy.faults import require_sound_settings
from ix_hooks.core.text import count
from ix_hooks.events.transcript import Turn
from ix_hooks.hosts.transcripts import read_turns
from ix_hooks.lessons import keeping
from ix_hooks.lessons.lesson import Lesson
from ix_hooks.memory import memories
from ix_hooks.memory.item import MEMORY, Item
from ix_hooks.memory.keywords import Filter
from ix_hooks.memory.recall import Recall
from ix_hooks.memory.scopes import DOCUMENTS, Access

# The length from which a memory's words do not stand in another text by chance.
_TELLING = 20


def forget(
    access: Access,
    scope: str | None,
    ids: Sequence[str] = (),
    *,
    containing: str = "",
    session: str = "",
    dry_run: bool = False,
) -> Answer:
    """Erase items by id, and whatever fits both `containing`, in any case, and `session`."""
    scopes = access.readable(scope)
    needle = containing.casefold() if containing.strip() else ""  # nearly everything holds a space
    reaches_repository = bool(needle or session) and access.own in scopes
    with journal.exclusive():
        items = memories.forget(scopes, ids, containing=needle, session=session, dry_run=dry_run)
        lessons = []
        if reaches_repository:
            lessons = keeping.forget_matching(access.repository, needle, session, dry_run)
        if not dry_run:
            _note_erasure(access)
            digests = [item.digest for item in items]
            if reaches_repository:
                digests += _withhold_past_turns(access, needle, session)
            _forget_activity(items, [*digests, *(lesson.id for lesson in lessons)], needle, session)
    if needle and not access.agent:
        _name_other_scopes(scopes, needle, session)
    erased = {"forgotten": [item.id for item in items], "lessons": [lesson.id for lesson in lessons]}
    return Answer({**erased, "dryRun": dry_run}, items=items)


def find_meant(scopes: list[str], query: str) -> tuple[Item | None, list[Item]]:
    """Return the one item that holds these words, or else None and the candidates.

    A score cannot say that a match is the one meant, so only a text that holds the query will do.
    """
    holding = memories.forget(scopes, containing=query.strip(), dry_run=True)
    if len(holding) == 1 and _holds_words(holding[0].whole_text(), query.strip()):
        return holding[0], []
    require_sound_settings()
    return None, holding[:10] or [hit.item for hit in Recall(query, Filter(scopes)).best(5)]


def _holds_words(text: str, words: str) -> bool:
    """Find whole words: `cat` is not in `authentication`. Only in Latin, as some scripts have no spaces."""
    letter = "[0-9a-z\u00df-\u024f]"
    return bool(re.search(f"(?<!{letter}){re.escape(words.casefold())}(?!{letter})", text.casefold()))


def forget_lessons(access: Access, ids: list[str]) -> list[Lesson]:
    with journal.exclusive():
        lessons = keeping.forget(access.repository, ids)
        _note_erasure(access)
        activity.erase_quoting([lesson.id for lesson in lessons])
    return lessons


def _forget_activity(items: list[Item], marks: list[str], needle: str, session: str) -> None:
    """Erase the record of replies that quoted what was erased, or that fit both the text and the session.

    It reaches every repository, since a global memory is recalled in any. `marks` name lessons and turns.
    """
    erased = {*(item.id for item in items), *marks}
    # A memory that has merged with a duplicate was quoted under another id.
    texts = [_unescaped(item.text) for item in items if item.source == MEMORY and len(item.text) >= _TELLING]
    plain_needle = _unescaped(needle)

    def is_meant(entry: activity.Entry) -> bool:
        said = _unescaped(entry.text)
        if not erased.isdisjoint(entry.quotes) or any(text in said for text in texts):
            return True
        if not (needle or session) or session not in ("", entry.session):
            return False
        return needle in entry.text.casefold() or plain_needle in said

    activity.erase(is_meant)


def _unescaped(text: str) -> str:
    """Undo what a hook does to text that it quotes, so that the text is found as the user would type it."""
    return " ".join(html.unescape(text).split()).replace("< /", "</").replace("`", "'").casefold()


def _note_erasure(access: Access) -> None:
    journal.add_erasure(journal.place_of(access.place().repository()))


def _withhold_past_turns(access: Access, needle: str, session: str) -> list[str]:
    """Return their digests, by which a hand-off has quoted those that were not learnt."""
    digests = []
    for turn in _past_turns(access, needle, session):
        withhold([turn])
        digests.append(turn.digest())
    return digests


def _past_turns(access: Access, needle: str, session: str) -> Iterator[Turn]:
    """Find the turns that hold the text, learnt or not. It is known only now: the journal may not keep it."""
    for turn in _all_turns(access):
        if session in ("", turn.session) and needle in _text_of(turn).casefold():
            yield turn


def _all_turns(access: Access) -> Iterator[Turn]:
    for path, _ in transcripts_of(access, known_transcripts()):
        with suppress(OSError):
            yield from read_turns(path)
    for _, _, turns in stored_sessions_of(access):
        yield from turns


def _text_of(turn: Turn) -> str:
    steps = (text for step in turn.steps for text in (step.command, step.output, step.path, *step.symbols))
    choices = (text for choice in turn.choices for text in (choice.question, choice.answer))
    todos = (todo.text for todo in turn.todos)
    return "\n".join(
        [turn.command, turn.branch, *todos, turn.typed(), turn.reply, *turn.remarks, *choices, *steps]
    )


def _name_other_scopes(searched: list[str], needle: str, session: str) -> None:
    """Say where the text still stands, since "erased" would otherwise be taken for "gone"."""
    others = [scope for scope in memories.all_scopes() if scope not in searched]
    left = memories.forget(others, containing=needle, session=session, dry_run=True)
    for scope in dict.fromkeys(item.scope for item in left):
        holding = [item for item in left if item.scope == scope]
        if scope.startswith(DOCUMENTS):
            files = ", ".join(sorted({item.path for item in holding})[:3])
            notify(f"the text is also in {files}. Edit the file, and it leaves the index")
        else:
            notify(f"the text is still in {count(len(holding), 'item')}. Give --scope {scope}")
