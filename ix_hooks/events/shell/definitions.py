"""Tells a search for a definition from a search for uses, in the pattern's own words.

It takes a defining keyword and a name of any length, as in `def X`, `^class X(`, `class.*X`, `func (r *T) X`,
`const X =` and `#define X`. `int X(`, `public.*X` and `X =` count if they match a definition's first line.
"""

from ix_hooks.events.shell.searches import MAX_PATTERN, alternatives_in, may_be_looked_up, names_in, url_in

_GAP = "\0"  # stands for `.*`
_SPACES = ("[[:space:]]", "[[:blank:]]", "[ \\t]", "[ ]", "\\s", " ")
_WILDCARDS = (".*?", ".*", ".\\+", ".+", "[^)]*", "[^)]+")
_DEFINING = """
    def defp defmacro defmacrop defmodule class function function* func fun fn interface struct enum trait
    protocol record object module type typealias newtype data const let var val #define define macro_rules!"""
_MODIFIERS = """
    async export default public private protected internal fileprivate static final abstract pub pub(crate)
    unsafe extern suspend override sealed partial virtual open inline local readonly mut void typedef"""
# What stands before a name that is used, and not defined.
_USING = "new return await yield import from extends implements impl throw raise if in is not and or with as"


class Wanted:
    """The name of a definition. `is_sure` is false for `int size(` or `LIMIT =`, which may be uses too."""

    def __init__(self, name: str, is_sure: bool) -> None:
        self.name, self.is_sure = name, is_sure


def may_have_answer(pattern: str) -> bool:
    """Say whether a pattern asks for a name, a definition or a URL, before any graph is opened."""
    return bool(names_in(pattern) or definitions_in(pattern) or url_in(pattern))


def definitions_in(pattern: str) -> list[Wanted]:
    """List the definitions that a pattern asks for, at most one for each alternative."""
    if len(pattern) > MAX_PATTERN:
        return []
    found = (_wanted(_plain(alternative)) for alternative in alternatives_in(pattern))
    return list({each.name: each for each in found if each and may_be_looked_up(each.name)}.values())


def _plain(alternative: str) -> str:
    for wildcard in _WILDCARDS:
        alternative = alternative.replace(wildcard, f" {_GAP} ")
    for space in _SPACES:
        for repeat in ("\\+", "+", "*", ""):
            alternative = alternative.replace(space + repeat, " ")
    return alternative.replace("[(]", "(").replace("\\", "").strip().removesuffix("$")


def _wanted(text: str) -> Wanted | None:
    is_anchored = text.startswith("^")
    text = text.removeprefix("^").strip()
    if text.startswith("func") and text[4:].lstrip(f" {_GAP}").startswith("("):
        text = f"func {text.partition(')')[2]}"  # without Go's receiver
    words = [word for word in text.split() if word != _GAP]
    declaring = _DEFINING.split() + _MODIFIERS.split()
    leading = next((at for at, word in enumerate(words[:-1]) if word not in declaring), len(words) - 1)
    if not words or words[leading] in ("class", "def", "function", "interface"):
        return None
    if set(words[:leading]) & set(_DEFINING.split()):
        name = _name_at(words[leading])
        return Wanted(name, is_sure=True) if name else None
    return _without_keyword(" ".join(words), is_anchored, has_modifier=leading > 0)


def _without_keyword(text: str, is_anchored: bool, has_modifier: bool) -> Wanted | None:
    """Read the forms of languages that define by a type, an assignment, or a name at the margin."""
    end = min(
        (text.find(sign) for sign in ("(", "=", " ::", ": function") if sign in text), default=len(text)
    )
    words, rest = text[:end].split(), text[end:]
    if not words or set(words) & set(_USING.split()) or rest.startswith("=="):
        return None
    written = words[-1].lstrip("*&")
    name = _name_at(written)
    if not name or not written.endswith(name):
        return None
    if rest.startswith("("):
        defines = len(words) > 1 or is_anchored or rest.endswith("{")
    else:
        defines = has_modifier or (bool(rest) and "." not in written)
    return Wanted(name, is_sure=False) if defines else None


def _name_at(word: str) -> str:
    """Read the name that a word begins with. Of `self.load` or `Cart::load` it is the last part."""
    word = word.replace("::", ".").lstrip("*")
    end = next((at for at, sign in enumerate(word) if not sign.isalnum() and sign not in "_$."), len(word))
    name = word[:end].rstrip(".").rpartition(".")[2]
    if name and word[end : end + 1] in ("?", "!"):
        name += word[end]
    return name
