"""How a Python project runs its tests: from which folder, and with which runner.

The first case that fits decides:

- `pytest`, if the test is a function, is in a class without bases or imports pytest, or if pytest is
  configured for Django.
- `python manage.py test`, if that is above the test. It gets the `--settings` that a Makefile, justfile,
  `tox.ini` or test script gives it.
- A `runtests.py` above the test that starts Django. If it takes no arguments, `python -m django test` with
  its settings.
- For a test that imports Django: `python -m django test` with a settings module above it, or a `manage.py` in
  a folder beside it.
- `python -m unittest`, if pytest is not configured and the lock file or virtual environment lacks it. Without
  either, if it is neither required nor on the PATH.
- Otherwise `pytest`.

A project that is not installed as a package gets `python -m pytest` or a `PYTHONPATH` where its imports need
that. `--no-cov` lifts a minimum coverage.

The lines were run with Django, pytest, pytest-django and unittest, and on linkding and Django itself.
"""

import glob
import os
import posixpath
import re
from typing import NamedTuple

from ix_hooks.core.disk import text_of
from ix_hooks.core.platform.paths import forward_slashes
from ix_hooks.graph.folders import folders_above, join, upward
from ix_hooks.graph.languages.python import environment
from ix_hooks.graph.languages.runners import Test, argument, holds, nearest_folder_with, run_in

_CONFIGURATION = ("pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg")
_PYTEST_SECTION = re.compile(r"(?m)^\[(?:tool[.:])?pytest.*(?:\n(?!\[).*)*")
_SETS_UP_DJANGO = re.compile(r"--ds\b|DJANGO_SETTINGS_MODULE|django\.setup\(|settings\.configure\(")
_STARTS_DJANGO = re.compile(r"get_runner|DiscoverRunner|execute_from_command_line|call_command")
_SETTINGS_MODULE = re.compile(r"""DJANGO_SETTINGS_MODULE["']\]?\s*[,=]\s*["']([\w.]+)["']""")
_SCRIPTS = ("Makefile", "justfile", "tox.ini", "pyproject.toml", "scripts/test.sh", "runtests.sh")
_MANAGE_TEST = re.compile(r"(?m)^[^#\n]*manage\.py test\b.*")
_NAMED_SETTINGS = re.compile(r"""(?:--settings[ =]|DJANGO_SETTINGS_MODULE=)["']?([\w.]+)(?![^\s"'])""")
_NOT_INSTALLED = re.compile(r"(?m)^package(?:-mode)?\s*=\s*false")
_IMPORT = re.compile(r"(?m)^\s*(?:import|from) (\w+)")


class Launch(NamedTuple):
    """All of a command but its tests."""

    folder: str
    words: tuple[str, ...]


def commands(root: str, tests: list[Test]) -> list[str]:
    selected: dict[Launch, list[str]] = {}
    for test in tests:
        if launch := _without_pytest(root, test):
            selector = _label(root, launch.folder, test)
        else:
            launch = _pytest(root, test.path)
            selector = "::".join([argument(test.path, launch.folder), *filter(None, test.name.split("."))])
        selected.setdefault(launch, []).append(selector)
    return [run_in(folder, *words, *selectors) for (folder, words), selectors in selected.items()]


def _without_pytest(root: str, test: Test) -> Launch | None:
    """Start Django's runner or unittest's, unless the project or the test needs pytest."""
    source = text_of(root, test.path)
    if _only_pytest_finds(test, source) or "pytest" in _IMPORT.findall(source):
        return None
    if _pytest_runs_django(root, test.path):
        return None
    if launch := _django_script(root, test.path) or _django_elsewhere(root, test.path):
        return launch
    folder = _home(root, test.path)
    if environment.lacks_pytest(root, folder) and not _pytest_configuration(root, test.path):
        return _unittest(root, folder, test.path)
    return None


def _only_pytest_finds(test: Test, source: str) -> bool:
    """Tell a plain function or a plain class's method, or a whole file that has one."""
    if not test.name:
        return bool(re.search(r"(?m)^(?:async )?def test|^class Test\w*(?:\((?:object)?\))?:", source))
    owner = test.name.rpartition(".")[0]
    return not owner or bool(re.search(rf"(?m)^class {re.escape(owner)}(?:\((?:object)?\))?:", source))


def _unittest(root: str, folder: str, path: str) -> Launch:
    """Start unittest with the folders that the test imports from, as its discovery would have them."""
    candidates = [_above_packages(root, path)]
    if not _is_installed(root, folder):
        candidates.append(join(folder, "src"))
    needed = [argument(each, folder) for each in candidates if _imports_from(root, each, [path])]
    search_path = os.pathsep.join(each for each in needed if each != ".")
    words = (*environment.start(root, folder, "python"), "-m", "unittest")
    if search_path:
        words = ("env", f"PYTHONPATH={search_path}", *words)
    return Launch(folder, words)


def _django_script(root: str, path: str) -> Launch | None:
    """Find the script above a test that starts Django's runner."""
    for folder in folders_above(path):
        if _is_djangos(root, join(folder, "manage.py")):
            return _python(root, folder, "manage.py", "test", *_test_settings(root, folder))
        script = text_of(root, join(folder, "runtests.py"))
        if _STARTS_DJANGO.search(script):
            settings = _SETTINGS_MODULE.search(script)
            if settings and not re.search(r"argv|parse_\w*args", script):  # so it always runs everything
                return _python(root, folder, "-m", "django", "test", f"--settings={settings[1]}")
            return _python(root, folder, "runtests.py")
    return None


def _test_settings(root: str, folder: str) -> list[str]:
    """Give the settings with which the project's scripts run `manage.py test`, if they always name some."""
    scripts = (text_of(root, join(above, name)) for above in upward(folder) for name in _SCRIPTS)
    named = [_NAMED_SETTINGS.search(line) for script in scripts for line in _MANAGE_TEST.findall(script)]
    if named and named[0] and all(named):
        return [f"--settings={named[0][1]}"]
    return []


def _django_elsewhere(root: str, path: str) -> Launch | None:
    """Start Django for a test outside any site: with the suite's own settings, or a `manage.py` beside it."""
    if not {"django", "rest_framework"} & set(_IMPORT.findall(text_of(root, path))):
        return None
    home = _home(root, path)
    for folder in folders_above(path):
        for settings in (join(folder, "test_settings.py"), join(folder, "settings.py")):
            if "INSTALLED_APPS" in text_of(root, settings):
                module = _module(root, home, settings)
                return _python(root, home, "-m", "django", "test", f"--settings={module}")
        if folder == home:
            break
    for script in sorted(map(forward_slashes, glob.glob("*/manage.py", root_dir=os.path.join(root, home)))):
        if _is_djangos(root, join(home, script)):
            python = environment.start(root, home, "python")
            return Launch(home, ("env", "PYTHONPATH=.", *python, argument(script), "test"))
    return None


def _is_djangos(root: str, script: str) -> bool:
    return "django" in text_of(root, script).lower()


def _pytest_runs_django(root: str, path: str) -> bool:
    configuration = _pytest_configuration(root, path)
    conftests = "".join(text_of(root, join(folder, "conftest.py")) for folder in folders_above(path))
    if conftests and re.search("pytest[-_]django", configuration):
        return True
    return any(map(_SETS_UP_DJANGO.search, (*_PYTEST_SECTION.findall(configuration), conftests)))


def _pytest_configuration(root: str, path: str) -> str:
    texts = (text_of(root, join(folder, name)) for folder in folders_above(path) for name in _CONFIGURATION)
    return next(filter(_PYTEST_SECTION.search, texts), "")


def _pytest(root: str, path: str) -> Launch:
    folder = _home(root, path)
    configuration = _pytest_configuration(root, path)
    if "pythonpath" not in configuration and _needs_folder_on_path(root, folder, path):
        words = [*environment.start(root, folder, "python", for_pytest=True), "-m", "pytest"]
    else:
        words = environment.start(root, folder, "pytest", for_pytest=True)
    # A few tests cannot reach the coverage that is asked of the whole suite.
    has_minimum = re.search("fail[-_]under", configuration + text_of(root, join(folder, ".coveragerc")))
    if has_minimum and re.search(r"""(?m)^addopts\s*=(?:.|\n[ \t])*?--cov[\s="']""", configuration):
        words.append("--no-cov")
    return Launch(folder, tuple(words))


def _needs_folder_on_path(root: str, folder: str, path: str) -> bool:
    """Say whether a test imports from a folder that neither an install nor pytest puts on `sys.path`."""
    if _is_installed(root, folder):
        return False
    conftests = [
        join(above, "conftest.py") for above in folders_above(path) if holds(root, above, "conftest.py")
    ]
    if any(_above_packages(root, file) == folder for file in (path, *conftests)):
        return False
    return _imports_from(root, folder, [path, *conftests])


def _is_installed(root: str, folder: str) -> bool:
    manifest = text_of(root, join(folder, "pyproject.toml"))
    if _NOT_INSTALLED.search(manifest):
        return False
    return "[build-system]" in manifest or holds(root, folder, "setup.py")


def _imports_from(root: str, folder: str, files: list[str]) -> bool:
    imported = _IMPORT.findall("\n".join(text_of(root, file) for file in files))
    return any(holds(root, folder, name, f"{name}.py") for name in imported)


def _above_packages(root: str, path: str) -> str:
    return next((folder for folder in folders_above(path) if not holds(root, folder, "__init__.py")), "")


def _home(root: str, path: str) -> str:
    return nearest_folder_with(root, path, *_CONFIGURATION, "manage.py", "setup.py", "Pipfile", ".venv")


def _python(root: str, folder: str, *words: str) -> Launch:
    return Launch(folder, (*environment.start(root, folder, "python"), *words))


def _label(root: str, folder: str, test: Test) -> str:
    return f"{_module(root, folder, test.path)}.{test.name}".removesuffix(".")


def _module(root: str, folder: str, path: str) -> str:
    """Name a module as the project imports it. Under a second name, Django would refuse its models."""
    parts = posixpath.relpath(path, folder or ".").rpartition(".")[0].removesuffix("/__init__").split("/")
    is_in_folder = len(parts) > 1 and not holds(root, folder, f"{parts[0]}/__init__.py")
    if is_in_folder and (parts[0] == "src" or _is_added_to_path(root, folder, parts[0])):
        del parts[0]
    return ".".join(parts)


def _is_added_to_path(root: str, folder: str, name: str) -> bool:
    added = re.compile(rf"""(?m)^\s*sys\.path\.\w+\(.*["'/]{re.escape(name)}/?["']""")
    patterns = ("manage.py", "*/settings.py", "*/settings/*.py")
    files = (file for each in patterns for file in glob.glob(each, root_dir=os.path.join(root, folder)))
    return any(added.search(text_of(root, join(folder, file))) for file in files)
