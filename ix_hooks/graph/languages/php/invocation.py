"""How a PHP project runs its tests: from which folder, with which program and which configuration.

A Laravel application with Collision uses `php artisan test`. Otherwise it is Pest, if `composer.json`
requires it, or PHPUnit. The program comes from Composer's `bin-dir`, from Symfony's `bin/phpunit`, or from
the PATH where there is no `composer.json`. Without a `phpunit.xml`, it gets the `--configuration` that a
Composer script names. Pest is given whole files.

The lines were run with PHPUnit 9.6, Pest 1 and Laravel 8, but not with later versions or Symfony's script.
"""

import posixpath
import re

from ix_hooks.core.disk import text_of
from ix_hooks.graph.folders import join, upward
from ix_hooks.graph.languages.runners import Test, argument, by_package, holds, run_in

_CONFIGURATIONS = ("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml")
_PEST = re.compile(r'"pestphp/pest"\s*:\s*"[^"\d]*(\d*)')
_SCRIPTS_CONFIGURATION = re.compile(
    r'"[^"\n]*\b(?:phpunit|pest) (?:[^"\n]* )?(?:-c|--configuration)[ =]([^\s"]+)'
)


def commands(root: str, tests: list[Test]) -> list[str]:
    suites = by_package(root, tests, *_CONFIGURATIONS, "artisan")
    # A configuration counts for more than a manifest: the packages of a monorepo may share the root's.
    if not holds(root, "", *_CONFIGURATIONS, "artisan"):
        suites |= by_package(root, suites.pop("", []), "composer.json")
    return [line for folder, own in suites.items() for line in _lines(root, folder, own)]


def _lines(root: str, folder: str, tests: list[Test]) -> list[str]:
    """Select tests by name within one file or folder, since PHPUnit 9 takes no second path.

    Pest's titles may be computed, so it runs whole files.
    """
    installed = _installed_in(root, folder)
    pest = _PEST.search(text_of(root, join(installed, "composer.json")))
    start = _start(root, folder, installed, "pest" if pest else "phpunit")
    files = list(dict.fromkeys(argument(test.path, folder) for test in tests))
    if pest and pest[1] not in ("0", "1"):  # those are built on PHPUnit 9
        return [run_in(folder, *start, *files)]
    if pest or not all(re.fullmatch(r"\w+\.\w+", test.name) for test in tests):
        return [run_in(folder, *start, file) for file in files]
    methods = dict.fromkeys(_method(root, test, with_namespace=len(files) > 1) for test in tests)
    # A name goes on after the method only to say which set of data it runs with.
    chosen = rf"/\b(?:{'|'.join(methods)})\b/"
    if not chosen.isascii():
        chosen += "u"
    # In a folder, PHPUnit sees only the files that end so.
    if all(file.endswith("Test.php") for file in files):
        files = [posixpath.commonpath(files)]
    return [run_in(folder, *start, "--filter", chosen, *filter(None, [file])) for file in files]


def _method(root: str, test: Test, *, with_namespace: bool) -> str:
    """Write the pattern of a test. In a folder, only a namespace tells two classes of one name apart."""
    method = test.name.replace(".", "::")
    namespaces = re.findall(r"\bnamespace ([\w\\]+);", text_of(root, test.path))
    if with_namespace and len(namespaces) == 1:
        return re.escape(f"{namespaces[0]}\\{method}")
    return method


def _installed_in(root: str, folder: str) -> str:
    """Find the package whose programs Composer installs: the nearest that it has, or else the outermost."""
    packages = [each for each in upward(folder) if holds(root, each, "composer.json")] or [folder]
    return next((each for each in packages if holds(root, each, "vendor", "composer.lock")), packages[-1])


def _start(root: str, folder: str, installed: str, program: str) -> list[str]:
    manifest = text_of(root, join(installed, "composer.json"))
    if holds(root, folder, "artisan") and '"nunomaduro/collision"' in manifest:
        return ["php", "artisan", "test"]
    words = _program(root, folder, installed, program)
    named = _SCRIPTS_CONFIGURATION.search(text_of(root, join(folder, "composer.json")))
    if named and not holds(root, folder, *_CONFIGURATIONS):
        words += ["--configuration", named[1]]
    return words


def _program(root: str, folder: str, installed: str, name: str) -> list[str]:
    """Find a runner where Composer puts it, or Symfony's script for it, or else leave it to the PATH."""
    manifest = text_of(root, join(installed, "composer.json"))
    folders = dict(re.findall(r'"(bin|vendor)-dir"\s*:\s*"([^"]+)"', manifest))
    programs = folders.get("bin") or f"{folders.get('vendor', 'vendor')}/bin"
    program = join(installed, f"{programs}/{name}")
    if not holds(root, "", program):
        if holds(root, folder, f"bin/{name}"):
            return ["php", f"bin/{name}"]
        if not manifest:
            return [name]
    spelt = argument(program, folder)
    return [spelt if "/" in spelt else f"./{spelt}"]
