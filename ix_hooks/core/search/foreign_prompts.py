"""What a prompt in a language other than English shows of its kind: a question, and the verbs of any request.

Both functions take a prompt's `words_of`, and load nothing for an English one.
"""

from ix_hooks.core.search.terms import ENGLISH, all_terms_by_word, language_by_script, language_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.core.search.languages import Language


def opens_with_question_word(words: list[str]) -> bool:
    """Say whether the first word asks, or the second does after a stop word, as in "por qué"."""
    for name, language in _languages(words).items():
        from ix_hooks.core.search.detection import stop_words, without_accents

        if words[0].startswith("¿"):
            return True
        asking = without_accents(language.questions).split()
        opening = [without_accents(word.lower()).partition("\u2019")[0] for word in words[:2]]
        if opening[0] in asking or (opening[0] in stop_words(name) and opening[-1] in asking):
            return True
    return False


def request_verb_terms(words: list[str]) -> set[str]:
    """Return the terms of "add", "fix", "use", "show" and the like, in the languages of these words."""
    found: set[str] = set()
    for name, language in _languages(words).items():
        found.update(*all_terms_by_word(language.verbs.split(), name))
    return found


def _languages(words: list[str]) -> dict[str, "Language"]:
    name = language_of(words)
    if name == ENGLISH:
        return {}
    from ix_hooks.core.search.languages import BY_SCRIPT, LATIN

    scripts = {language_by_script(word) for word in words if not word.isascii()}
    return {each: language for each, language in (LATIN | BY_SCRIPT).items() if each in (name, *scripts)}
