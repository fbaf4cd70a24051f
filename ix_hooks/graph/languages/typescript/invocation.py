"""How a JavaScript project runs its tests: from which package, and with which manager, runner and script.

The runner is the one that the test imports, or else the one that the nearest `package.json` starts or names.
It runs in the package that configures it, through npm, pnpm, Yarn or Bun, as `packageManager` or the lock
file says. A script is used if it only configures the runner. If it names files, watches, measures coverage or
has other steps, the runner is started directly with the script's environment and its other options:

    vitest                                  npx vitest run FILE
    TZ=UTC jest --ci                        npm run test -- --runTestsByPath FILE
    mocha --exit 'test/**/*.js'             npx mocha --exit FILE
    tsc && jest -c unit.json --coverage     npx jest -c unit.json --runTestsByPath FILE

vitest and Playwright take a path as part of a name, so `test/a.test.js` also selects `other/test/a.test.js`.

The lines were run with vitest 3, jest 29, mocha 10 and Playwright, each in workspaces of npm, pnpm 9 and Yarn
1; with mocha under Yarn 4; with `node --test` of Node 20, also through tsx; and with `bun test` and `bunx`.
They were not run with ava, jasmine, `react-scripts` or `ng test`.
"""

import json
import posixpath
import re
from typing import NamedTuple

from ix_hooks.core.disk import text_of
from ix_hooks.graph.folders import folders_above, join, upward
from ix_hooks.graph.languages.runners import argument, holds, nearest_folder_with, run_in
from ix_hooks.graph.languages.typescript.scripts import Script, fittest, manifest_of, table, without_variables


class Runner(NamedTuple):
    package: str  # by which a test imports it, or a manifest names it
    program: tuple[str, ...]
    once: tuple[str, ...] = ()  # what makes it run the given files, and end
    configurations: tuple[str, ...] = ()  # its files, without their endings


_CREATE_REACT_APP = ("--watchAll=false", "--runTestsByPath")
PLAYWRIGHT = Runner("@playwright/test", ("playwright", "test"), (), ("playwright.config",))
NODE = Runner("node:test", ("node", "--test"))
BUN = Runner("bun:test", ("bun", "test"), (), ("bunfig",))
VITEST = Runner("vitest", ("vitest",), (), ("vitest.config", "vitest.workspace", "vite.config"))
JEST = Runner("jest", ("jest",), ("--runTestsByPath",), ("jest.config",))
MOCHA = Runner("mocha", ("mocha",), (), (".mocharc",))
AVA = Runner("ava", ("ava",), (), ("ava.config",))
ANGULAR = Runner("@angular/cli", ("ng", "test"), ("--watch=false",), ("angular",))
# A test need not import these, so that a manifest's naming one says that it runs the test.
_AMBIENT = (
    VITEST,
    Runner("@craco/craco", ("craco", "test"), _CREATE_REACT_APP),
    Runner("react-app-rewired", ("react-app-rewired", "test"), _CREATE_REACT_APP),
    Runner("react-scripts", ("react-scripts", "test"), _CREATE_REACT_APP),
    JEST,
    MOCHA,
    AVA,
    ANGULAR,
    Runner("jasmine", ("jasmine",)),
)
_ENDINGS = ("ts", "mts", "cts", "js", "mjs", "cjs", "json", "jsonc", "yml", "yaml", "toml")
_LOCKS = {
    "package-lock.json": "npm",
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "pnpm-workspace.yaml": "pnpm",
}
_EXECUTE = {"npm": ("npx",), "pnpm": ("pnpm", "exec"), "yarn": ("yarn",), "bun": ("bunx",)}
_GLOB = re.compile(r"[][(){}*?]")


class Launch(NamedTuple):
    """All of a command but its files."""

    folder: str
    runner: Runner | None
    words: tuple[str, ...]
    adds_files: bool = False  # whether the configuration adds its own files to the given ones


def commands(root: str, paths: list[str]) -> list[str]:
    selected: dict[Launch, list[str]] = {}
    for path in paths:
        launch = _launch(root, path)
        selected.setdefault(launch, []).append(argument(path, launch.folder))
    return [line for launch, files in selected.items() for line in _lines(launch, files)]


def _launch(root: str, path: str) -> Launch:
    runner = _runner(root, path)
    if not runner:
        folder = nearest_folder_with(root, path, "package.json")
        if "test" in table(manifest_of(root, folder).get("scripts")):
            return Launch(folder, None, tuple(_by_script(root, folder, "test")))
        runner = JEST
    folder = _home(root, path, runner)
    script = fittest(manifest_of(root, folder), runner.program, argument(path, folder))
    options = script.options if script else []
    words = _start(root, folder, runner, script)
    file = _named_configuration(folder, options)
    if not file:
        file = _nearest_configuration(root, folder, runner, path)
        if file and posixpath.dirname(file) != folder:
            words += ["--config", argument(file, folder)]
    configuration = text_of(root, file) if file else ""
    configuration += json.dumps(manifest_of(root, folder).get(runner.package))
    words += [*_overrides(runner, configuration), *runner.once]
    adds_files = runner is MOCHA and bool(re.search(r"""(?m)(?:^|[\s{,"'])spec["']?\s*:""", configuration))
    return Launch(folder, runner, tuple(words), adds_files)


def _runner(root: str, path: str) -> Runner | None:
    """Find the one that the test imports, or else the one that the nearest manifest starts or names."""
    source = text_of(root, path)
    for runner in (PLAYWRIGHT, NODE, BUN, *_AMBIENT):
        if re.search(rf"""(?:from |require\()["']@?{re.escape(runner.package.lstrip("@"))}["'/]""", source):
            return runner
    for folder in folders_above(path):
        text, file = text_of(root, join(folder, "package.json")), argument(path, folder)
        # Playwright's tests often take `test` from a module of fixtures.
        has_playwright = f'"{PLAYWRIGHT.package}"' in text
        if has_playwright and re.search(r"async \(\{[^}]*\bpage\b", source):
            return PLAYWRIGHT
        manifest = manifest_of(root, folder)
        ranks = {
            runner: script.rank(file)
            for runner in (*_AMBIENT, BUN)
            if (script := fittest(manifest, runner.program, file))
        }
        if ranks:
            return min(ranks, key=ranks.__getitem__)
        for runner in _AMBIENT:
            if re.search(rf"""["' ]@?{runner.package}["'/ ]""", text):
                return runner
        if has_playwright:
            return PLAYWRIGHT
        if fittest(manifest, NODE.program, file):
            return NODE
    return None


def _home(root: str, path: str, runner: Runner) -> str:
    """Find the package that configures the runner, which in a monorepo may be above the test's own."""
    for folder in folders_above(path):
        if not holds(root, folder, "package.json"):
            continue
        manifest = manifest_of(root, folder)
        is_configured = runner.package in manifest or _configuration(root, folder, runner)
        if is_configured or fittest(manifest, runner.program, argument(path, folder)):
            return folder
        if holds(root, folder, *_LOCKS):
            break
    return nearest_folder_with(root, path, "package.json")


def _configuration(root: str, folder: str, runner: Runner) -> str:
    names = (f"{name}.{ending}" for name in runner.configurations for ending in _ENDINGS)
    return next((join(folder, name) for name in names if holds(root, folder, name)), "")


def _named_configuration(folder: str, options: list[str]) -> str:
    for option, following in zip(options, [*options[1:], ""], strict=False):
        name, _, value = option.partition("=")
        if name in ("--config", "-c"):
            return join(folder, value or following)
    return ""


def _nearest_configuration(root: str, folder: str, runner: Runner, path: str) -> str:
    """Find the package's own, or else one nearer to the test, if the runner reads paths relative to it."""
    folders = [folder]
    if runner in (PLAYWRIGHT, JEST):
        folders += [each for each in folders_above(path) if len(each) > len(folder)]
    return next((file for each in folders if (file := _configuration(root, each, runner))), "")


def _start(root: str, folder: str, runner: Runner, script: Script | None) -> list[str]:
    """Start a runner by the script that configures it, or else directly with what is fit of that script."""
    script = script or Script("", [], list(runner.program), [], [], is_trimmed=False)
    configures = script.settings or script.options or script.start != list(runner.program)
    if configures and not script.patterns and not script.is_trimmed:
        words = _by_script(root, folder, script.name)
        if runner is VITEST and "--run" not in script.options:
            words.append("--run")
        return words
    words = [*script.start]
    if words[0] not in ("node", "bun") and "/" not in words[0]:
        words = [*_executor(root, folder, words[0]), *words]
    if runner is VITEST:
        words.append("run")
    if script.settings:
        words = ["env", *script.settings, *words]
    return without_variables([*words, *script.options])


def _overrides(runner: Runner, configuration: str) -> list[str]:
    """Switch off what would fail a part of the suite, or wait for the user after it."""
    if runner is JEST and re.search(r"""collectCoverage["']?: *true""", configuration):
        return ["--coverage=false"]
    if runner is VITEST and re.search(r"(?s)coverage: *\{.*?enabled: *true", configuration):
        return ["--coverage.enabled=false"]
    if (
        runner is PLAYWRIGHT
        and re.search(r"""["']html["']""", configuration)
        and "never" not in configuration
    ):
        return ["--reporter=list"]
    return []


def _by_script(root: str, folder: str, name: str) -> list[str]:
    manager = _manager(root, folder)
    if manager == "npm":
        return ["npm", "run", name, "--"]
    return [manager, "run", name]


def _executor(root: str, folder: str, program: str) -> tuple[str, ...]:
    """Since its version 2, Yarn shows a workspace the programs of the root only when it is asked to."""
    manager = _manager(root, folder)
    top = nearest_folder_with(root, join(folder, "package.json"), "yarn.lock")
    package = {"ng": ANGULAR.package, "playwright": PLAYWRIGHT.package, "craco": "@craco/craco"}.get(program)
    is_own = bool({program, package} & set(_dependencies(root, folder)))
    if manager == "yarn" and top != folder and holds(root, top, ".yarnrc.yml") and not is_own:
        return ("yarn", "run", "--top-level")
    return _EXECUTE[manager]


def _dependencies(root: str, folder: str) -> list[str]:
    manifest = manifest_of(root, folder)
    return [*table(manifest.get("dependencies")), *table(manifest.get("devDependencies"))]


def _manager(root: str, package: str) -> str:
    for folder in upward(package):
        declared = str(manifest_of(root, folder).get("packageManager")).partition("@")[0]
        if declared in _EXECUTE:
            return declared
        for lock, manager in _LOCKS.items():
            if holds(root, folder, lock):
                return manager
    return "npm"


def _lines(launch: Launch, files: list[str]) -> list[str]:
    """Spell the files as the runner reads them: as paths, globs or regular expressions."""
    folder, runner, words = launch.folder, launch.runner, launch.words
    if runner is ANGULAR:
        files = [f"--include={file}" for file in files]
    elif runner is PLAYWRIGHT:
        files = [re.sub(r"[][(){}*?+^$|\\]", r"\\\g<0>", file) for file in files]
    elif runner is BUN:  # to which anything else is a part of a name
        files = [f"./{file.removeprefix('./')}" for file in files]
    elif runner is NODE and "--test" in words and any(map(_GLOB.search, files)):
        # Node 20 reads a path and later ones a glob, but all of them run a test file as a program.
        alone = [word for word in words if word != "--test"]
        return [run_in(folder, *alone, file) for file in files]
    elif launch.adds_files:
        wanted = [f"{start}{_GLOB.sub('?', file)}" for file in files for start in ("", "./")]
        files = ["--ignore", f"!{{{','.join(wanted)}}}", *files]
    return [run_in(folder, *words, *files)]
