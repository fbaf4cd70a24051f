"""Reads a prompt sentence by sentence. It compiles no pattern, since a hook waits for it.

"why did you pick that approach for the cache?"    looks back
"thanks, the importer works now"                   is thanks
"thanks! now make the importer skip duplicates"    has a sentence that asks for work, so it is a task
"the export crashes on emoji. remind me why?"      reports a fault, so it is a task
"where do we validate tags?"                       is about the code
"""

from functools import cache
from itertools import takewhile

from ix_hooks.core.search.prose import sentences_of
from ix_hooks.features.talk import phrases
from ix_hooks.memory.handoff.cues import Intent, plain_words, sentences

# A longer prompt describes something, whatever else it does.
MAX_CHARACTERS = 600
# So do this many words beside the sentences that are talk.
MAX_OTHER_WORDS = 25
# A shorter clause, such as "the tests are failing", does not say where a fault is.
LEAST_FAULT_WORDS = 5


def is_talk(prompt: str) -> bool:
    """Tell whether a prompt is about the conversation, git or the agent, and asks for no work on the code."""
    if len(prompt) > MAX_CHARACTERS or _has_sentence_on_code(prompt):
        return False
    parts = [_Sentence(clauses) for clauses in sentences(_without_quotations(prompt))]
    if any(part.asks_for_work() or part.reports_fault() for part in parts):
        return False
    others = [part for part in parts if not part.is_talk()]
    if sum(len(part.words) for part in others) > MAX_OTHER_WORDS:
        return False
    return len(others) < len(parts) or _is_thanks(prompt, parts) or _asks_to_go_on(prompt)


def _has_sentence_on_code(prompt: str) -> bool:
    """Find a sentence beside the talk that names a call, such as "And total() subtracts wrongly"."""
    written = sentences_of(prompt)
    return len(written) > 1 and any("()" in sentence and not is_talk(sentence) for sentence in written)


class _Sentence:
    def __init__(self, clauses: list[str]) -> None:
        self._text = ",".join(clauses)
        self._clauses = [plain_words(clause) for clause in clauses]
        words = (word for clause in self._clauses for word in clause)
        self.words = list(takewhile(lambda word: word not in phrases.REPORTS.split(), words))
        self._line = f" {' '.join(self.words)} "

    def has(self, listed: str) -> bool:
        return any(phrase in self._line for phrase in _spellings(listed))

    def holds(self, unspaced: str) -> bool:
        return any(phrase in self._text for phrase in unspaced.split())

    def asks_for_work(self) -> bool:
        if self.holds(phrases.UNSPACED_WORK):
            return True
        return self._opens_with(phrases.WORK_VERBS) and not self.has(phrases.NOT_CODE)

    def reports_fault(self) -> bool:
        for words in self._clauses:
            if len(words) >= LEAST_FAULT_WORDS and words[0] not in phrases.TIES.split():
                clause = _Sentence([" ".join(words)])
                if clause.has(phrases.FAULTS) and not clause.is_talk() and not clause.has(phrases.THANKS):
                    return True
        return False

    def is_talk(self) -> bool:
        if self._opens_with(phrases.GIT_VERBS) and self._has_git_object():
            return True
        if any(all(map(self.holds, rule)) for rule in phrases.UNSPACED_TALK):
            return True
        rules = (*phrases.LOOKS_BACK, *phrases.ABOUT_TOOLS)
        return self._is_about_you() or any(all(map(self.has, rule)) for rule in rules)

    def _opens_with(self, verbs: str) -> bool:
        """Say whether a clause begins with one of some verbs, after such words as "can you please"."""
        lead_ins = phrases.LEAD_INS.split()
        firsts = (next((word for word in clause if word not in lead_ins), "") for clause in self._clauses)
        return not set(verbs.split()).isdisjoint(firsts)

    def _has_git_object(self) -> bool:
        """Tell "push the branch" from "push notifications are late"."""
        verb = next((word for word in self.words if word in phrases.GIT_VERBS.split()), "")
        rest = _Sentence([self._line.partition(f" {verb} ")[2]])
        has_pronoun = "".join(rest.words[:1]) in phrases.GIT_PRONOUNS.split()
        return verb == "git" or has_pronoun or rest.has(phrases.GIT_THINGS)

    def _is_about_you(self) -> bool:
        """Find a "you" that is neither asked, as in "can you", nor anybody, as in "if you log in"."""
        words = ["", *self.words, ""]
        before_other, after_other = phrases.BEFORE_OTHER_YOU.split(), phrases.AFTER_OTHER_YOU.split()
        for before, word, after in zip(words, words[1:], words[2:], strict=False):
            if word == "you" and before not in before_other and after not in after_other:
                return not self.has(phrases.ASKS_YOU)
        return False


def _is_thanks(prompt: str, parts: list[_Sentence]) -> bool:
    if all(part.holds(phrases.UNSPACED_THANKS) for part in parts):
        return True
    whole = _Sentence(prompt.split(","))
    return whole.has(phrases.THANKS) and whole.has(phrases.PRAISE) and not whole.has(phrases.COMPLAINTS)


def _asks_to_go_on(prompt: str) -> bool:
    """Leave out "continue parsing after a bad row" and "finish the export", which say what to do."""
    intent = Intent(prompt)
    return intent.looks_back or intent.goes_on or intent.is_empty()


def _without_quotations(prompt: str) -> str:
    """Drop what is quoted, such as a dialog's "Are you sure?"."""
    for mark in "`“”«»":
        prompt = prompt.replace(mark, '"')
    return " quotation ".join(prompt.split('"')[::2])


@cache
def _spellings(listed: str) -> list[str]:
    """Give the texts to look for, in a line whose words stand between single spaces."""
    return [f" {phrase.strip()} ".replace("* ", "") for phrase in listed.split(",")]
