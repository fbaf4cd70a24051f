"""Which memories are tied to a file: by their globs, or else by naming it.

The text "`billing/tax.py` rounds down" names a file, and "the vendor folder" a folder. A rule may name a kind
of file: "Never edit an applied migration" is tied to `app/migrations/` and `db/migrate/`. A common word such
as "test" or "api" counts only as what is edited, as in "never modify the tests".
"""

from __future__ import annotations

import os
import re
from itertools import pairwise

from ix_hooks.core.platform.paths import as_posix_text
from ix_hooks.memory.item import PREFERENCE, Item

ORDERS = ("never", "always", "must", "don't", "dont", "not", "avoid", "only")
_FOLDER_WORDS = ("folder", "directory", "dir")
_EDITING = ("edit", "modify", "touch", "change", "delete", "remove", "rewrite")
_DETERMINERS = ("the", "a", "an", "any", "our", "existing")
_AFTER_NOUN = ("", "to", "without", "unless", "by", "just", "when", "or", "and", "file", "files")
# Folders and files have these names in most projects, and rules use the words in other senses.
_COMMON = """test spec api app application src source lib library core main index util utility helper common
    shared base code file data doc package pkg module internal cmd bin build dist public static config
    setting server client service user project script tool type model view page component function class
    message commit branch change error log name string value comment run use new default init go java python
    ruby rust node web work check make format command request response text time list task git"""
_PUNCTUATION = "`'\"()<>,;:!?\u201c\u201d\u2018\u2019"
_ENDINGS = ("ions", "ion", "ies", "es", "s", "e", "y")


def stem(word: str) -> str:
    """Give `migrate` and `migrations` one form."""
    word = word.lower().strip("_.")
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) > 2:
            return word.removesuffix(ending)
    return word


def is_tied(item: Item, path: str, root: str) -> bool:
    """`path` is counted from `root`. A memory that has globs is tied by those alone."""
    if item.paths:
        from ix_hooks.memory.rules.globs import covers

        return any(covers(glob, path) for glob in item.paths)
    text = as_posix_text(item.text).replace(as_posix_text(f"{root}/"), "./")
    words = [_bare(word) for word in text.split()]
    if any(_names(word, following, path) for word, following in pairwise([*words, ""])):
        return True
    return _is_rule(item, words) and _names_kind(item.text, path, os.path.basename(root))


def _bare(word: str) -> str:
    """Strip punctuation, a possessive, and the line or the definition that follows a file's name."""
    word = word.lstrip(_PUNCTUATION).rstrip(f"{_PUNCTUATION}.").removesuffix("'s").rstrip(_PUNCTUATION)
    return word.partition(":")[0].partition("#")[0]


def _names(word: str, following: str, path: str) -> bool:
    *folders, name = path.split("/")
    if "*" in word.strip("*") or (word.startswith("*.") or word.endswith(("/*", "/**"))):
        from ix_hooks.memory.rules.globs import covers

        return covers(word, path) or ("/" in word and covers(f"**/{word}", path))
    if word.startswith("./"):
        return f"{path}/".startswith(f"{word[2:].rstrip('/')}/")
    if "/" in word:
        return not word.startswith("/") and f"/{word.rstrip('/')}/" in f"/{path}/"
    if word == name:
        return "." in name or name.endswith("file")  # as a Dockerfile's does; `test` is also a word
    return following in _FOLDER_WORDS and word in folders


def _is_rule(item: Item, words: list[str]) -> bool:
    if item.category == PREFERENCE:
        return True
    lowered = [word.lower() for word in words]
    return "must" in lowered or any(word in ORDERS for word in lowered[:2])


def _names_kind(text: str, path: str, project: str) -> bool:
    """Say whether a rule speaks of a kind of file which is the name of this file, or of a folder of it."""
    *folders, name = path.split("/")
    own_name, _, ending = name.lstrip(".").partition(".")
    kinds = {stem(part) for part in (*folders, own_name)} - {stem(project), ""}
    common = set(map(stem, _COMMON.split()))
    for clause in re.split(r"[,;:!(]|\.\s", text.lower()):
        # A path or a name in code has been judged already, and its parts are no kinds.
        words = [word.strip(f"{_PUNCTUATION}.") for word in clause.split()]
        words = [word for word in words if word not in _DETERMINERS]
        for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
            if after in ("file", "files") and word == ending.rpartition(".")[2]:
                return True
            if word.startswith("lockfile") and "lock" in name.replace("-", ".").split(".")[1:]:
                return True
            if stem(word) not in kinds or (before in ORDERS and not word.endswith("s")):
                continue  # what follows "never" is the verb
            if stem(word) not in common or (before in _EDITING and after in _AFTER_NOUN):
                return True
    return False
