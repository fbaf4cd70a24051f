"""What a prompt is about, and how far a task is about the same."""

from __future__ import annotations

from ix_hooks.core.search.query import Query
from ix_hooks.core.search.terms import language_of, terms_of, words_of
from ix_hooks.memory.handoff.words import DISTINCTIVE, distinctive, weights_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.memory.handoff.cues import Intent
    from ix_hooks.memory.handoff.outlines import Outline
    from ix_hooks.memory.handoff.record import Task

# The share of a topic that a task must hold. At a half, "the PDF export" would draw the CSV export.
_WITH_CUE, _UNFINISHED, _FINISHED = 0.55, 0.7, 0.8
# The share of a to-do that a prompt must name to be about it, and the share of the prompt that this must be.
_OF_TODO, _OF_PROMPT = 0.75, 1 / 3
# Finished work is taken up without a cue only for so long. After that, recall gives what bears on a prompt.
_FRESH = 3 * 86400
# With a cue, it is for this long.
_FORGOTTEN = 45 * 86400
_REQUEST_TERMS = 50  # what follows is usually pasted
_HEAD = 600


class Topic:
    def __init__(self, prompt: str, intent: Intent, now: float) -> None:
        self._now = now
        self.intent = intent
        self._prompt = prompt
        self._weights = weights_of(" ".join(intent.topic), language_of(words_of(prompt[:_HEAD])))
        self._distinctive = {term for term, weight in self._weights.items() if weight >= DISTINCTIVE}

    def is_distinctive(self) -> bool:
        return bool(self._distinctive)

    def may_fit(self, outline: Outline) -> bool:
        """Say cheaply whether a session is worth putting together, which few may be without a cue."""
        if self.intent.has_cue:
            return bool(self._found(outline.text()))
        todos = self._found(outline.todos())
        named = todos & self._distinctive
        if len(named) >= max(2, len(self._distinctive) * _OF_PROMPT):
            return True
        if not outline.may_be_unfinished() and self._now - outline.time > _FRESH:
            return False
        files = self._found(outline.files())
        for terms in outline.terms:
            found = todos | files | self._weights.keys() & terms.split()[:_REQUEST_TERMS]
            if self._share(found) >= _UNFINISHED and (named or len(found & self._distinctive) >= 2):
                return True
        return False

    def _found(self, text: str) -> set[str]:
        """Find terms in text that is not stemmed. A stem may end otherwise: "retry" gives "retri"."""
        return {term for term in self._weights if term.removesuffix("i") in text}

    def fit(self, task: Task) -> float:
        """Return the share of the topic that a task holds, or 0 if the prompt is not about that task."""
        todos = [todo.text for todo in task.todos()]
        request = [" ".join(task.request.text.split()[:_REQUEST_TERMS])] if task.request else []
        own = self._shared([*request, *todos, *task.files(), task.question()])
        if self.intent.has_cue:
            return self._fit_with_cue(task, own)
        share, named = self._share(own), len(own & self._distinctive)
        if any(map(self._names, todos)):
            return max(share, _UNFINISHED)
        if self._is_question() and not todos:
            return 0  # recall answers it
        if task.is_unfinished():
            is_next_step = share == 1 and self._shared(todos) & self._distinctive and not self._is_question()
            return share if (share >= _UNFINISHED and named >= 2) or is_next_step else 0
        is_fresh = bool(task.files()) and self._now - task.time <= _FRESH
        return share if is_fresh and share >= _FINISHED and named >= 2 else 0

    def _fit_with_cue(self, task: Task, own: set[str]) -> float:
        """Count all that was said, since the user may call the work by a word of the agent's."""
        said = self._shared([task.place.branch, *(each.text[:1000] for each in task.statements)])
        if not said and not task.is_unfinished():  # it only changed a file that the prompt names
            return 0
        if not task.is_unfinished() and self._now - task.time > _FORGOTTEN:
            return 0
        own |= said
        share = self._share(own | self._shared([item.reply[:1000] for item in task.exchanges]))
        if share < _WITH_CUE or not own & (self._distinctive or own):
            return 0
        return (share + self._share(own)) / 2

    def _names(self, todo: str) -> bool:
        terms = distinctive(todo)
        named = terms & self._distinctive
        is_much_of_prompt = len(named) >= len(self._distinctive) * _OF_PROMPT
        return len(named) >= max(2, _OF_TODO * len(terms)) and is_much_of_prompt

    def _is_question(self) -> bool:
        is_polite = self._prompt.lower().startswith(("can you", "could you", "would you", "can we"))
        is_asked = Query(self._prompt).is_question() or self._prompt.lower().startswith(
            ("is ", "are ", "does ")
        )
        return is_asked and not is_polite

    def _shared(self, texts: list[str]) -> set[str]:
        return self._weights.keys() & terms_of(" ".join(texts))

    def _share(self, terms: set[str]) -> float:
        missing = sum(weight for term, weight in self._weights.items() if term not in terms)
        return 1 - missing / sum(self._weights.values()) if self._weights else 0
