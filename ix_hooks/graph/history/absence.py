"""Proves that something which was removed is nowhere in the work tree now. In doubt, it is not gone."""

import os
import re

from ix_hooks.core import disk, git
from ix_hooks.core.project import Project
from ix_hooks.graph import languages
from ix_hooks.graph.facts import Definition, Facts
from ix_hooks.graph.history.presence import is_owned
from ix_hooks.graph.history.removals import Removal

# The most files that are parsed for one name, in the past and in the present.
_MAX_PARSED = 6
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
        holders = self._holders(name)
        if owner:
            holders = {path: lines for path, lines in holders.items() if languages.is_program(path)}
        elif len(holders) > _MAX_PARSED:
            return False
        for removal in removals[:_MAX_PARSED]:
            if former := self._former(name, owner, removal):
                if owner and "." in former.qualified:
                    return self._lacks_member(former, holders)
                return self._lacks_name(former, removal.path, owner, holders)
        return False

    def _former(self, name: str, owner: str, removal: Removal) -> Definition | None:
        """Find the definition in the file as it was. A field or a setting is data, which outlives code."""
        text = self._git("cat-file", "blob", f"{removal.revision}:{removal.path}")
        for found in _facts(removal.path, text).definitions:
            if found.name != name or found.kind in ("field", "route") or found.role == "local":
                continue
            if found.kind == "variable" and _is_setting(name, removal.path, text):
                continue
            if is_owned(owner, found.qualified, removal.path):
                return found
        return None

    def _lacks_name(self, former: Definition, home: str, owner: str, holders: dict[str, list[str]]) -> bool:
        """Say whether all that is left of a name are uses that its removal broke."""
        if len(holders) > _MAX_PARSED:
            return False
        module = os.path.splitext(os.path.basename(home))[0]
        from_home = re.compile(rf"\b{re.escape(module)}\b")
        for path, lines in holders.items():
            if not languages.is_program(path) or self._definitions(path, former.name):
                return False
            imports = [line for line in lines if _IMPORT.search(line)]
            if path == home:
                is_broken = not imports and not any(f".{former.name}" in line for line in lines)
            else:
                is_broken = all(map(from_home.search, imports or lines))
            if not is_broken:
                return False
        return True

    def _lacks_member(self, former: Definition, holders: dict[str, list[str]]) -> bool:
        """Say whether a class has lost a method, which others may have too, and does not inherit it."""
        owner = former.qualified.split(".")[-2]
        homes = [path for path in self._holders(owner) if languages.is_program(path)]
        declares = re.compile(rf"\b(?:class|struct|type|trait|interface|object|module|enum) +{owner}\b")
        suspects = [
            path for path in homes if path in holders or declares.search(disk.text_of(self._root, path))
        ]
        if len(suspects) > 2 * _MAX_PARSED:
            return False
        for path in suspects:
            facts = _facts(path, disk.text_of(self._root, path))
            if facts.problem:
                return False
            for found in facts.definitions:
                if found.name == former.name and is_owned(owner, found.qualified, path):
                    return False
                signature = facts.signatures.get(found.key)
                if found.name == owner and holders and signature and signature.bases:
                    return False
        return True

    def _definitions(self, path: str, name: str) -> bool:
        """Say whether a file defines a name, or may, as it cannot be parsed."""
        facts = _facts(path, disk.text_of(self._root, path))
        return bool(facts.problem) or any(found.name == name for found in facts.definitions)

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
        command = git.command(self._root, "-c", "protocol.allow=never", *arguments)
        return git.run(command, seconds=self._seconds, finds_nothing=1).decode(errors="replace")


def _facts(path: str, text: str) -> Facts:
    from ix_hooks.graph.index.extract import facts_of  # a file that is gone needs no parser

    return facts_of(path, text)


def _is_setting(name: str, path: str, text: str) -> bool:
    return bool(_SETTINGS.search(path)) or f'"{name}"' in text or f"'{name}'" in text or f"env.{name}" in text
