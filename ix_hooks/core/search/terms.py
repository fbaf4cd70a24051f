"""Turns prose into search terms: identifiers split, words stemmed, CJK as bigrams, stop words dropped.

Russian and Greek words are known by their script. A word in the Latin script has a *plain* term, which is
what English makes of it. In a text that shows another language it has that language's stem too. The text is
found under both, so it does not matter that the word is English jargon, or that a query shows no language.
A query has one term for each word, and `spellings.py` chooses which.
"""

import re
from functools import cache
from itertools import groupby

from ix_hooks.core.sqlite import sqlite3

STOP_WORDS = frozenset(
    """a about above after again against all already also although always am among an and another any
    anyone anything are aren around as at be because been before being below between both but by can
    cannot could couldn d did didn do does doesn doing don done down during each either else even ever
    every few for from further had hadn has hasn have haven having he hello her here hers herself hey hi
    him himself his how however i if in into is isn it its itself just let lets ll m many may maybe me
    might more most much must my myself no nor not now of off oh ok okay on once only onto or other our
    ours ourselves out over own per please quite rather re really s same shall she should shouldn since
    so some something still such sure t than thank thanks that the their theirs them themselves then
    there these they this those though through to too under until up upon us ve very via was wasn we
    well were weren what whatever when where whether which while who whom whose why will with within
    without would wouldn yeah yes yet you your yours yourself""".split()  # noqa: SIM905
)
# Forms that no stemmer relates.
_IRREGULAR = dict(
    pair.split(":")
    for pair in """ate:eat began:begin begun:begin bought:buy broke:break broken:break brought:bring
    built:build came:come caught:catch children:child chose:choose chosen:choose drank:drink drew:draw
    driven:drive drove:drive eaten:eat felt:feel flew:fly flies:fly flown:fly forgot:forget found:find
    froze:freeze gave:give given:give gone:go got:get grew:grow heard:hear held:hold hid:hide
    hidden:hide hung:hang kept:keep knew:know known:know lost:lose made:make meant:mean met:meet
    paid:pay ran:run rode:ride said:say sang:sing saw:see seen:see sent:send slept:sleep sold:sell
    spent:spend spoke:speak swam:swim taken:take taught:teach thought:think threw:throw thrown:throw
    told:tell took:take went:go woke:wake wore:wear written:write wrote:write""".split()  # noqa: SIM905
)
_MAX_WORD = 64
_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum() and chr(byte) != "_")
_SEPARATORS = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_PARTS = r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+"
_UNSPACED = ((0x0E00, 0x0EFF), (0x3040, 0x30FF), (0x3400, 0x9FFF), (0xAC00, 0xD7AF), (0x20000, 0x323AF))
_END_OF_LATIN = "\u0250"
_SCRIPTS = (("\u0370", "\u03ff", "greek"), ("\u0400", "\u04ff", "russian"))

# English stop words that are frequent in another language too.
_SHARED = """a all also am an are as at be been but by d do down for had has have he her i in is just m me
more most my no nor of off oh ok okay on once or out over own per re s same so t to under up us ve via was we
will"""
_ONLY_ENGLISH = STOP_WORDS.difference(_SHARED.split())
# A text in which this share of the words are those is English, and no other language is loaded for it.
_ENGLISH_SHARE = 0.15
# So is a text with one of them, if this share of its words are any of the stop words.
_STOP_WORD_SHARE = 0.3
# The words at either end of a long text by which its language is told.
_HEAD, _TAIL = 200, 100
ENGLISH = "english"

_MAX_KNOWN = 200_000
_known: dict[str, list[str]] = {}
_known_forms: dict[tuple[str, str], list[tuple[str, ...]]] = {}


def words_of(text: str) -> list[str]:
    return text.encode(errors="replace").translate(_SEPARATORS).decode().split()


def language_of(words: list[str]) -> str:
    """Name the language of the words in the Latin script. It is empty if they do not show it."""
    if len(words) < 2:
        return ""
    if len(words) > _HEAD + _TAIL:
        words = words[:_HEAD] + words[-_TAIL:]
    stop_words = list(filter(STOP_WORDS.__contains__, map(str.lower, words)))
    only_english = sum(map(_ONLY_ENGLISH.__contains__, stop_words))
    if only_english >= _ENGLISH_SHARE * len(words):
        return ENGLISH
    if only_english and len(stop_words) >= _STOP_WORD_SHARE * len(words):
        return ENGLISH
    from ix_hooks.core.search.detection import detect

    return detect(words, STOP_WORDS)


def is_foreign(language: str) -> bool:
    return language not in ("", ENGLISH)


def may_be_foreign(text: str) -> bool:
    """Say whether a text can have other terms than English alone would give it."""
    if not text.isascii() and re.search(f"[{_SCRIPTS[0][0]}-{_SCRIPTS[-1][1]}\u00b5\u2126]", text):
        return True
    return is_foreign(language_of(words_of(text)))


def terms_of(text: str, language: str | None = None) -> list[str]:
    """List every term under which a text is found. For a piece of a text, give the whole one's language."""
    return [term for terms in all_terms_by_word(words_of(text), language) for term in terms]


def terms_to_store(text: str) -> list[str]:
    """List a text's terms, and then the mark of its language, by which a store knows those that it holds."""
    language = language_of(words_of(text))
    terms = terms_of(text, language)
    if is_foreign(language):
        terms.append(mark_of_language(language))
    return terms


def mark_of_language(language: str) -> str:
    """Return a term that no word has."""
    return f"in_{language}"


def terms_by_word(words: list[str], language: str | None = None) -> list[list[str]]:
    """List each word's terms for a query, in which a word counts once.

    A compound such as `parse_etags` gives itself first, and then its parts.
    """
    if language is None:
        language = language_of(words)
    if not is_foreign(language):
        return _plain_terms(words)
    return [[forms[0] for forms in pieces] for pieces in forms_by_word(words, language)]


def all_terms_by_word(words: list[str], language: str | None = None) -> list[list[str]]:
    """List each word's terms for a text that is searched: its stem, and its plain term if that differs."""
    if language is None:
        language = language_of(words)
    if not is_foreign(language):
        return _plain_terms(words)
    return [[term for forms in pieces for term in forms] for pieces in forms_by_word(words, language)]


def forms_by_word(words: list[str], language: str) -> list[list[tuple[str, ...]]]:
    """List the pieces of each word, each as its stem in a foreign language and then its plain term."""
    if len(_known_forms) > _MAX_KNOWN:
        _known_forms.clear()
    if new := [word for word in set(words) if (language, word) not in _known_forms]:
        _learn_forms(new, language)
    return [_known_forms[language, word] for word in words]


def _learn_forms(words: list[str], language: str) -> None:
    from ix_hooks.core.search.detection import is_acronym, stop_words
    from ix_hooks.core.search.snowball import stem

    runs = {word: [word] if word.isascii() else [run for _, run in _runs(word)] for word in words}
    distinct = list(set().union(*runs.values()))
    forms: dict[str, list[tuple[str, ...]]] = {}
    for run, plain in zip(distinct, _plain_terms(distinct), strict=True):
        lower = run.replace("İ", "i").lower()
        if lower in stop_words(language) and not is_acronym(run):
            forms[run] = []
        elif len(plain) == 1 and run.isalpha() and max(run) < _END_OF_LATIN and len(run) <= _MAX_WORD:
            forms[run] = [tuple(dict.fromkeys((stem(lower, language), *plain)))]
        else:  # an identifier, a number or another script
            forms[run] = [(term,) for term in plain]
    for word in words:
        _known_forms[language, word] = [piece for run in runs[word] for piece in forms[run]]


def _plain_terms(words: list[str]) -> list[list[str]]:
    if len(_known) > _MAX_KNOWN:
        _known.clear()
    new = {word: _pieces(word) for word in set(words).difference(_known)}
    stems = _stems(list({piece for pieces in new.values() for piece in pieces}))
    _known.update((word, [stems[piece] for piece in pieces]) for word, pieces in new.items())
    return [_known[word] for word in words]


def _pieces(word: str) -> list[str]:
    if not word.isascii():
        return _unicode_pieces(word)
    if word.isalpha() and (word[1:].islower() or len(word) == 1):
        pieces = [word.lower()]
    else:
        parts = [part.lower() for part in re.findall(_PARTS, word[:1000])]
        pieces = ["".join(parts)]
        if 1 < len(parts) < 9:  # the digits in `utf8`, and the parts of a hash, mean nothing alone
            pieces += [part for part in parts if len(part) > 1 and part.isalpha()]
    return [_IRREGULAR.get(p, p) for p in pieces if p not in STOP_WORDS and 0 < len(p) <= _MAX_WORD]


def _runs(word: str) -> list[tuple[str, str]]:
    """Split a word at punctuation beyond ASCII, into runs that are each a "word" or "unspaced"."""
    import unicodedata

    def kind(character: str) -> str:
        if any(low <= ord(character) <= high for low, high in _UNSPACED) and character != "・":
            return "unspaced"
        return "word" if character == "_" or unicodedata.category(character)[0] in "LNM" else ""

    word = unicodedata.normalize("NFKC", word)
    if word.isalpha() and ord(max(word)) < _UNSPACED[0][0]:
        return [("word", word)]
    return [(label, "".join(characters)) for label, characters in groupby(word, kind) if label]


def _unicode_pieces(word: str) -> list[str]:
    pieces: list[str] = []
    for label, run in _runs(word):
        if label == "unspaced":
            pieces += [run[at : at + 2] for at in range(max(1, len(run) - 1))]
        elif language := language_by_script(run):
            pieces += _stem_unless_stop_word(run.lower().replace("\u0301", "")[:_MAX_WORD], language)
        elif (bare := _without_marks(run)).isascii():
            pieces += _pieces(bare)
        else:
            pieces.append(bare.casefold().replace("_", "")[:_MAX_WORD])
    return pieces


def _without_marks(run: str) -> str:
    import unicodedata

    return "".join(c for c in unicodedata.normalize("NFD", run) if not "\u0300" <= c <= "\u036f")


def language_by_script(run: str) -> str:
    letters = run.replace("\u0301", "")  # the mark of stress
    for first, last, language in _SCRIPTS:
        if letters and first <= min(letters) and max(letters) <= last:
            return language
    return ""


def _stem_unless_stop_word(word: str, language: str) -> list[str]:
    from ix_hooks.core.search.detection import stop_words, without_accents
    from ix_hooks.core.search.snowball import stem

    if without_accents(word) in stop_words(language):
        return []
    return [stem(word, language)]


class _Lasting(sqlite3.Connection):
    def __del__(self) -> None:
        """Close the connection, since Python 3.13 warns of one that is left open at the exit."""
        self.close()


@cache
def _stemmer() -> sqlite3.Connection:
    """Reach SQLite's own Porter stemmer through a table in memory."""
    database = sqlite3.connect(":memory:", check_same_thread=False, factory=_Lasting)
    database.execute("CREATE VIRTUAL TABLE text USING fts5(words, tokenize='porter ascii', content='')")
    database.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(text, instance)")
    return database


def _stems(pieces: list[str]) -> dict[str, str]:
    stems = {piece: piece for piece in pieces}
    english = [piece for piece in pieces if piece.isascii() and piece.isalpha()]
    if english:
        database = _stemmer()
        try:
            database.execute("INSERT INTO text VALUES (?)", (" ".join(english),))
            for stem, at in database.execute("SELECT term, offset FROM stems"):
                stems[english[at]] = stem
        finally:
            database.rollback()
    return stems
