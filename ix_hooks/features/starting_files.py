"""Where a session's first task starts, in about 150 tokens.

The hook tries again at the next task if the graph is still building. A character of Chinese, Japanese, Korean
or Thai counts as three towards a task's least length. These prompts do not use up the try: talk about the
conversation, git or the agent; one that is long enough only by that count and gets no hint; and one line that
gets no hint and mostly has words that the project lacks.

A file that has changed since the last map is named without lines.
"""

from __future__ import annotations

from ix_hooks.api.backends import backend_for
from ix_hooks.core import settings
from ix_hooks.core.errors import Silence
from ix_hooks.core.search.writing_systems import length_in_letters
from ix_hooks.core.text import printable
from ix_hooks.events.event import Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.api.backends.protocol import Starts
    from ix_hooks.events.request import Request
    from ix_hooks.graph.query.symbols import Symbol

HEADING = "[ix] Likely starting points for the task, best first:"
# Paths and identifiers run to about 3.3 characters a token.
MAX_CHARACTERS = 500
_TRIED = "starting files"


def starting_files(request: Request, ix_budget: float) -> Reply:
    if not request.force and not settings.ISSUE_START.is_on():
        raise Silence("starting files are switched off", "Set IX_ISSUE_START=on")
    prompt, least = request.event.prompt.strip(), settings.ISSUE_START_MIN_CHARS.number()
    is_short = len(prompt) < least
    if is_short and length_in_letters(prompt) < least:
        raise Silence("the prompt is too short to be a task", "See IX_ISSUE_START_MIN_CHARS")
    if request.session.is_claimed(_TRIED):
        raise Silence("this session's first task has passed", "--force tries again")

    from ix_hooks.features.talk.reading import is_talk  # which a session's later prompts do not need

    if is_talk(prompt):
        raise Silence("the prompt is about the conversation, git or the agent, and is no task")
    try:
        starts = backend_for(request, ix_budget).starts(request.event.prompt, _TRIED)
    except Silence:
        if is_short:  # a greeting in Chinese or Thai can count as a task, and must not use up the try
            request.session.release(_TRIED)
        raise
    best = ", ".join(starts.named) or next(iter(starts.files))
    return Reply(context=_hint(starts), note=f"pointed to {best}")


def _hint(starts: Starts) -> str:
    """Give every file a row, and add definitions while there is room. A named file always has one."""
    shown = {path: symbols[: int(path in starts.named)] for path, symbols in starts.files.items()}
    for most in (1, 2):
        for path, symbols in starts.files.items():
            fuller = shown | {path: symbols[:most]}
            if len(_text(fuller)) <= MAX_CHARACTERS:
                shown = fuller
    if starts.further:
        return f"{_text(shown)}\n  Then: {printable(', '.join(starts.further))}"
    return _text(shown)


def _text(shown: dict[str, list[Symbol]]) -> str:
    rows = (printable(row(path, symbols)) for path, symbols in shown.items())
    return "\n  ".join([HEADING, *rows])


def row(path: str, symbols: list[Symbol]) -> str:
    """Write a row such as `shop/cart.py:9-11 Basket.add_item (method), 1-2 cart_total`."""
    if not symbols:
        return path
    first, *others = (f"{symbol.line}-{symbol.end} {symbol.qualified}" for symbol in symbols)
    if label := _label(symbols[0]):
        first += f" ({label})"
    return ", ".join([f"{path}:{first}", *others])


def _label(symbol: Symbol) -> str:
    """Give no kind in markup, where the graph has a template as a function and a selector as a variable."""
    from ix_hooks.graph.languages import is_program

    words = []
    if symbol.is_generated:
        words.append("generated")
    if is_program(symbol.path):
        words.append(symbol.kind)
    return " ".join(words)
