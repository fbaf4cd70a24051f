"""The environment that a Python project's programs run in: its manager's, or a virtual one.

A lock file puts `uv run`, `poetry run`, `pdm run` or `pipenv run` in front, and uv gets the `--group` or
`--extra` that holds pytest. Without one, or if that manager is not installed, the program comes from `.venv`,
`venv` or `env`. The lines were run with uv, also in a workspace, and with Poetry, but not with PDM or Pipenv.
"""

import glob
import os
import re
from contextlib import suppress
from typing import Any

from ix_hooks.core.disk import text_of
from ix_hooks.core.platform import find_program
from ix_hooks.graph.folders import join, upward
from ix_hooks.graph.languages.runners import argument, holds

_MANAGERS = {
    "uv.lock": "uv",
    "poetry.lock": "poetry",
    "pdm.lock": "pdm",
    "Pipfile.lock": "pipenv",
    "Pipfile": "pipenv",
}
_REQUIREMENTS = ("pyproject.toml", "setup.*", "tox.ini", "*requirements*.txt", "requirements/*.txt")
_PYTEST = re.compile(r"pytest\b")


def start(root: str, folder: str, program: str, *, for_pytest: bool = False) -> list[str]:
    """Start a program from a folder. A manager that is not installed gives way to a virtual environment."""
    for above in upward(folder):
        manager = _manager(root, above)
        virtual = _virtual(root, above)
        if virtual and _has_program(root, virtual, program) and not (manager and find_program(manager)):
            return [argument(join(virtual, program), folder)]
        if manager == "uv" and for_pytest:
            return ["uv", "run", *_uv_options(root, folder, above), program]
        if manager:
            return [manager, "run", program]
    if program == "python" and not find_program(program):
        return ["python3"]
    return [program]


def lacks_pytest(root: str, folder: str) -> bool:
    """Say whether pytest is no part of the project's environment, or else is neither required nor found."""
    for above in upward(folder):
        virtual = _virtual(root, above)
        if virtual and _has_program(root, virtual, "pytest"):
            return False
        locks = [join(above, name) for name in _MANAGERS if holds(root, above, name)]
        if locks or virtual:
            declared = [text_of(root, file) for file in (*locks, join(above, "pyproject.toml"))]
            return all(declared[: len(locks)]) and not any(map(_PYTEST.search, declared))
    if find_program("pytest"):
        return False
    base = os.path.join(root, folder)
    manifests = (file for pattern in _REQUIREMENTS for file in glob.glob(pattern, root_dir=base))
    return not any(_PYTEST.search(text_of(root, join(folder, file))) for file in manifests)


def _manager(root: str, folder: str) -> str:
    for lock, manager in _MANAGERS.items():
        if holds(root, folder, lock):
            return manager
    return "poetry" if "[tool.poetry]" in text_of(root, join(folder, "pyproject.toml")) else ""


def _virtual(root: str, folder: str) -> str:
    """Find the folder of a virtual environment's programs."""
    for name in (".venv", "venv", "env"):
        for programs in (join(folder, f"{name}/bin"), join(folder, f"{name}/Scripts")):
            if _has_program(root, programs, "python") or _has_program(root, programs, "pytest"):
                return programs
    return ""


def _has_program(root: str, folder: str, program: str) -> bool:
    return holds(root, folder, program, f"{program}.exe")


def _uv_options(root: str, folder: str, workspace: str) -> list[str]:
    """Ask for the group or extra that holds pytest, since uv installs only a package's own `dev` unasked."""
    packages = [each for each in upward(folder) if holds(root, each, "pyproject.toml")]
    if not packages:
        return []
    options = _holding_pytest(root, packages[0])
    if options is None and packages[0] != workspace:
        inherited = _holding_pytest(root, workspace)
        if inherited is not None:
            return ["--all-packages", *inherited]
    return options or []


def _holding_pytest(root: str, folder: str) -> list[str] | None:
    """Give the options that make uv install a package's pytest, or None if the package has none."""
    import tomllib  # which loads slowly, and is needed only under uv

    manifest: dict[str, Any] = {}
    with suppress(tomllib.TOMLDecodeError):
        manifest = tomllib.loads(text_of(root, join(folder, "pyproject.toml")))
    project, groups = _table(manifest, "project"), _table(manifest, "dependency-groups")
    older = _table(_table(manifest, "tool"), "uv").get("dev-dependencies")
    if _PYTEST.search(str([project.get("dependencies"), groups.get("dev"), older])):
        return []
    for option, lists in (("--group", groups), ("--extra", _table(project, "optional-dependencies"))):
        names = [name for name, required in lists.items() if _PYTEST.search(str(required))]
        if names:
            return [option, min(names, key=lambda name: ("test" not in name, len(name)))]
    return None


def _table(table: dict[str, Any], key: str) -> dict[str, Any]:
    value = table.get(key)
    return value if isinstance(value, dict) else {}
