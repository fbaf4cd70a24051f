"""Proves that something which was removed is nowhere in the work tree now. In doubt, it is not gone."""

from __future__ import annotations

import os
import posixpath
import re

from ix_hooks.core import disk
from ix_hooks.core.project import Project
from ix_hooks.graph import languages
from ix_hooks.graph.history.former import definitions_before
from ix_hooks.graph.history.local_git import ask_git
from ix_hooks.graph.history.presence import is_owned
from ix_hooks.graph.history.removals import Removal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.graph.facts import Facts

# The most files that are parsed for one name: of the past, and of the present.
_MAX_PARSED, _MAX_USERS = 6, 12
# Prose, logs and patches go on naming what is gone.
_RECORDS = ("md", "markdown", "mdx", "rst", "txt", "adoc", "log", "jsonl", "patch", "diff", "po", "snap")
_COMMENT = re.compile(r"\s*(?:#(?!\s*define)|//|/?\*|--|<!--|;|\"\"\")")
_IMPORT = re.compile(r"\b(?:import|from|use|using|require)\b")
_SETTINGS = re.compile(r"(?i)settings|(?<![a-z])(?:conf|config|env)(?![a-z])")


class Absence:
    """Each question raises an IxError if git does not answer within `seconds`."""

    def __init__(self, project: Project, seconds: float) -> None:
        self._project = project
        self._root = project.root
        self._seconds = seconds

    def of_path(self, cited: str, removal: Removal) -> bool:
        """Say whether a file or folder is gone, which was cited by its path or the end of that."""
        if os.path.lexists(os.path.join(self._root, removal.path)):
            return False
        if self._project.is_git():
            listed = self._git("ls-files", "-zco", "--exclude-standard", "--", f"*{cited}", f"*{cited}/*")
            for path in listed.split("\0"):
                if f"/{cited}/" in f"/{path}/" and os.path.lexists(os.path.join(self._root, path)):
                    return False
            if self._git("check-ignore", "--no-index", "--", removal.path, f"{removal.path}/"):
                return False  # it is built, or each checkout has its own
        if languages.is_program(cited) or ("/" in cited and cited == removal.path):
            return True
        # A name such as `config.toml` may mean a file that the program reads or writes elsewhere.
        return not self._holders(cited)

    def of_name(self, name: str, owner: str, removals: list[Removal]) -> bool:
        """Say whether a definition is gone: one of the removals took it, and nothing provides it now."""
        for removal in removals[:_MAX_PARSED]:
            for qualified in self._former(name, owner, removal):
                outer = qualified.split(".")[-2:-1]
                if not is_owned(owner, qualified, removal.path):
                    if outer and _may_be_instance(owner, name):
                        return not self._holders(name) and not self._is_imported(owner)
                elif owner and outer:
                    return self._lacks_member(outer[0], name)
                else:
                    return self._lacks_name(name, removal.path)
        return False

    def _former(self, name: str, owner: str, removal: Removal) -> list[str]:
        """List a name's qualified definitions in the file as it was. Fields and settings outlive code."""
        if not removal.revision:
            return [removal.qualified]
        text = self._git("cat-file", "blob", f"{removal.revision}:{removal.path}")
        if owner.lower() not in f"{removal.path} {text}".lower() and not _may_be_instance(owner, name):
            return []
        unwanted = ["field", "route"]
        if _is_setting(name, removal.path, text):
            unwanted.append("variable")
        definitions = definitions_before(self._project, removal, text)
        return [qualified for found, qualified, kind in definitions if found == name and kind not in unwanted]

    def _lacks_name(self, name: str, home: str) -> bool:
        """Say whether all that is left of a name are uses that its removal from `home` broke."""
        holders = self._holders(name)
        if len(holders) > _MAX_USERS or not all(map(languages.is_program, holders)):
            return False
        for path, lines in holders.items():
            text = disk.text_of(self._root, path)
            if not _is_broken_use(name, home, path, lines, text):
                return False
            facts = _facts(path, text)
            if facts.problem or any(found.name == name for found in facts.definitions):
                return False
        return True

    def _lacks_member(self, owner: str, name: str) -> bool:
        """Say whether a class has lost a method, which others may have too, and does not inherit it."""
        holders = [path for path in self._holders(name) if languages.is_program(path)]
        if not holders:
            return True
        declares = re.compile(rf"\b(?:class|struct|type|trait|interface|object|module) +{re.escape(owner)}\b")
        suspects = [
            path
            for path, lines in self._holders(owner).items()
            if path in holders or any(map(declares.search, lines))
        ]
        if len(suspects) > _MAX_USERS or not all(map(languages.is_program, suspects)):
            return False
        is_declared = False
        for path in suspects:
            facts = _facts(path, disk.text_of(self._root, path))
            if facts.problem:
                return False
            for found in facts.definitions:
                if found.name == name and is_owned(owner, found.qualified, path):
                    return False
                if found.name == owner:
                    is_declared = True
                    signature = facts.signatures.get(found.key)
                    if signature and signature.bases:
                        return False
        return is_declared or not suspects  # or else the class may now be a library's

    def _is_imported(self, name: str) -> bool:
        if len(name) < 3:
            return False
        return any(_IMPORT.search(line) for lines in self._holders(name).values() for line in lines)

    def _holders(self, word: str) -> dict[str, list[str]]:
        """Find the lines of code and configuration that hold a word, by file. Comments do not count."""
        where = ("--untracked",) if self._project.is_git() else ("--no-index", "--exclude-standard")
        records = [f":(exclude)*.{ending}" for ending in _RECORDS]
        search = ("grep", *where, "-zIwF", "--no-color", "--no-line-number", "--no-column", "-e", word)
        holders: dict[str, list[str]] = {}
        for row in self._git(*search, "--", *records).split("\n"):
            path, _, line = row.partition("\0")
            if line and not _COMMENT.match(line):
                holders.setdefault(path, []).append(line)
        return holders

    def _git(self, *arguments: str) -> str:
        return ask_git(self._root, self._seconds, *arguments)


def _facts(path: str, text: str) -> Facts:
    from ix_hooks.graph.index.parsing import facts_of  # a file that is gone needs no parser

    return facts_of(path, text)


def _may_be_instance(owner: str, name: str) -> bool:
    """Tell whether `owner` may be a variable, and `name` is particular enough to go by alone."""
    return owner[:1].islower() and bool(re.search(r"[a-z]_[a-z]|[a-z][A-Z]", name))


def _is_broken_use(name: str, home: str, path: str, lines: list[str], text: str) -> bool:
    """Tell whether the `lines` of a file can only mean the name that `home` had."""
    word = re.escape(name)
    # A list of imported names may run over several lines.
    lists = re.findall(
        r"from \S+ import \([^()]*\)|import[^;{}\n]*\{[^{}]*\} *from.*|use \S+\{[^{}]*\}", text
    )
    imports = [line for line in (*lines, *lists) if _IMPORT.search(line) and re.search(rf"\b{word}\b", line)]
    if path == home:
        has_wildcard = re.search(r"import \*|::\*|\.\*;|#include", text)
        return not (imports or has_wildcard or re.search(rf"[.:>'\"]{word}\b", "\n".join(lines)))
    module = re.escape(posixpath.splitext(posixpath.basename(home))[0])
    return all(re.search(rf"\b{module}\b", line) for line in imports or lines)


def _is_setting(name: str, path: str, text: str) -> bool:
    return bool(_SETTINGS.search(path)) or f'"{name}"' in text or f"'{name}'" in text or f"env.{name}" in text
