"""Reads whether a prompt asks to go on, and with what. It compiles no pattern, since a hook waits for it.

"ok, where were we?"              asks to go on, and names no topic
"let's finish the CSV export"     has a cue, and the topic "CSV export"
"add a resume button"             has no cue: the word is a part of its topic
"""

from functools import cache

from ix_hooks.core.search.terms import STOP_WORDS
from ix_hooks.memory.handoff import languages

# A request to go on stands at the beginning of a prompt.
_HEAD = 600
_SENTENCE_ENDS = (". ", "! ", "? ", "; ", " - ", "...", *"…\u2014\u2013。\uff01\uff1f")
_CLAUSE_ENDS = ",\uff0c、"
_SIGNS = "!#$%&'()*+-./:;<=>?@[\\]^{|}~¿¡\u2019"  # quotes stay, since a quoted word is no cue
_SPACES = str.maketrans(_SIGNS, " " * len(_SIGNS))
_ALSO_ENGLISH = ("continue", "stand", "fort", "slap")
_JOINTS = ("and", "but", "then", "so", "starting")
_NOT_CUES = """does continue, is continue, a continue, a resume, my resume, next js, the left, until next,
    next week, next time, you next, as last time, like last time, than last time"""
# These take their object with no word between. "Status page" and "resume upload" are things.
_VERBS = ("continue", "finish", "finishing", "wrap up", "pick up", "pick the", "remaining", "what s missing")
_PARTICLES = (" to", " on", " at", " in", " into", " with", " up", " over", " going", " working", " from")
_OFTEN_MISTYPED = "continue resume finish proceed remaining status where yesterday please going working"
_NO_TYPOS = ("states", "statue", "were", "here", "there", "presume", "resumes", "finnish", "doing")
# So many words of another sentence may come before a cue: "The VPN is up again. Go on."
_MOST_BEFORE = 3


class Intent:
    """`goes_on` is set by a clause that has a cue and no topic, and `has_cue` by any that has a cue.

    `topic` holds the words of the clause with the cue if it has any, and else those of the whole prompt.
    """

    def __init__(self, prompt: str) -> None:
        self.goes_on = self.has_cue = self.looks_back = False
        self.topic: list[str] = []
        before = 0  # the words so far that are more than an aside
        for sentence in sentences(prompt[:_HEAD]):
            opens_sentence = True
            for place, text in enumerate(sentence):
                clause = _Clause(text)
                is_in_time = before == 0 or (opens_sentence and before <= _MOST_BEFORE) or clause.looks_back
                # As in "continue, break and return".
                is_listed = len(clause.words) == 1 and any(map(_is_listing, sentence[place + 1 : place + 2]))
                if clause.has_cue and is_in_time and not is_listed and not self.goes_on:
                    self.has_cue = True
                    self.looks_back |= clause.looks_back
                    if clause.object:
                        self.topic = clause.object
                        return
                    self.goes_on = True
                if not clause.is_aside():
                    self.topic += clause.topic
                    before += len(clause.topic)
                    opens_sentence = False

    def is_empty(self) -> bool:
        """Say whether it is a greeting, thanks or a bare cue, which tells nothing of the work."""
        return not self.topic


class _Clause:
    """`topic` holds its words that are neither cue nor filler, and `object` those that the cue governs."""

    def __init__(self, text: str) -> None:
        self.has_cue = self.looks_back = False
        self._in_cue: set[int] = set()
        if not text.isascii():
            text = self._without_unspaced_cues(text)
        self.words = text.translate(_SPACES).split()
        self._plain = [_plain(word) for word in self.words]
        self._line = f" {' '.join(self._plain)} "
        self._fillers = _english_fillers()
        if not self._places(_NOT_CUES):
            self._find_cues()
        named = [at for at, word in enumerate(self._plain) if word not in self._fillers]
        named = [at for at in named if at not in self._in_cue]
        self.topic = [self.words[at] for at in named]
        joints = [at for at, word in enumerate(self._plain) if word in _JOINTS]
        end = min((at for at in joints if at > min(self._in_cue, default=at)), default=len(self.words))
        self.object = [self.words[at] for at in named if at < end]

    def is_aside(self) -> bool:
        asides = languages.ASIDES.split()
        return all(_plain(word) in asides or word in asides for word in self.topic)

    def _find_cues(self) -> None:
        for cues, fillers in languages.OTHERS:
            for cue, start, end in self._places(cues):
                self._fillers = self._fillers.union(fillers.split())
                is_alone = self._fillers.issuperset(self._plain[:start] + self._plain[end:])
                if is_alone or cue not in _ALSO_ENGLISH:
                    self._take(cue, start, end)
        for cue, start, end in sorted(self._places(languages.ENGLISH[0]), key=lambda place: place[1]):
            leads = all(at in self._in_cue or self._plain[at] in self._fillers for at in range(start))
            following = "".join(self._plain[end : end + 1])
            governs = cue in _VERBS or not following or following in self._fillers or cue.endswith(_PARTICLES)
            if leads and (governs or cue.startswith("<") or self._begins_cue(end)):
                self._take(cue, start, end)
        # As in "get the export finished".
        if self._plain[-1:] in (["finished"], ["done"]) and " get " in self._line:
            self._take("finished", len(self._plain) - 1, len(self._plain))

    def _begins_cue(self, at: int) -> bool:
        return any(start == at for _, start, _ in self._places(languages.ENGLISH[0]))

    def _places(self, cues: str) -> list[tuple[str, int, int]]:
        """Find cues, each with the number of its first word and of the word after it."""
        places = []
        for cue, sought in _spellings(cues):
            if sought in self._line:
                start = self._line.count(" ", 0, self._line.find(sought))
                places.append((cue, start, start + len(sought.split())))
        return places

    def _take(self, cue: str, start: int, end: int) -> None:
        self.has_cue = True
        self.looks_back |= cue.startswith("<")
        self._in_cue.update(range(start, end))

    def _without_unspaced_cues(self, text: str) -> str:
        cues, fillers = languages.UNSPACED
        for cue in cues.split():
            if cue.lstrip("<") in text:
                self._take(cue, 0, 0)
                text = text.replace(cue.lstrip("<"), " ")
        if self.has_cue:
            for filler in fillers.split():
                text = text.replace(filler, " ")
        return text


def sentences(text: str) -> list[list[str]]:
    """Split a text into sentences, and those into clauses."""
    for end in _SENTENCE_ENDS:
        text = text.replace(end, "\n")
    for end in _CLAUSE_ENDS:
        text = text.replace(end, ",")
    return [line.split(",") for line in text.split("\n") if line.strip()]


def plain_words(text: str) -> list[str]:
    return [_plain(word) for word in text.translate(_SPACES).split()]


def _is_listing(text: str) -> bool:
    """Say whether a clause begins with a thing, and not with "please", "but" or "we"."""
    return any(word.lower() not in _english_fillers() for word in text.translate(_SPACES).split()[:1])


@cache
def _english_fillers() -> frozenset[str]:
    return STOP_WORDS.union(languages.ENGLISH[1].split())


@cache
def _spellings(cues: str) -> list[tuple[str, str]]:
    """Pair each cue with the text to look for, in a line whose words stand between single spaces."""
    listed = map(str.strip, cues.split(","))
    return [(cue, f" {cue.lstrip('<')} ".replace("* ", "")) for cue in listed]


def _plain(word: str) -> str:
    """Spell a word as the tables do: in lower case, without accents, and without a slip of the finger."""
    word = word.lower()
    if not word.isascii():
        import unicodedata

        return "".join(c for c in unicodedata.normalize("NFD", word) if not "\u0300" <= c <= "\u036f")
    if len(word) < 4 or word in _NO_TYPOS or word in _english_fillers():
        return word
    return next((right for right in _OFTEN_MISTYPED.split() if _is_slip_for(word, right)), word)


def _is_slip_for(word: str, right: str) -> bool:
    """Say whether one letter is missing, added or wrong, or two have changed places."""
    if word[0] != right[0] or abs(len(word) - len(right)) > 1:
        return False
    same = 0
    while same < min(len(word), len(right)) and word[same] == right[same]:
        same += 1
    typed, meant = word[same:], right[same:]
    is_swapped = typed[:2] == meant[1::-1] and typed[2:] == meant[2:]
    return is_swapped or typed[1:] in (meant, meant[1:]) or typed == meant[1:]
