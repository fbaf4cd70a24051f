"""How a Ruby project runs its tests: from which folder, and with RSpec, Rails or Ruby itself.

RSpec starts through `bin/rspec`, and Rails' tests through `bin/rails test`, and both select by line. Without
such a script, a `Gemfile` puts `bundle exec` in front. Other Minitest and test-unit files are given to `ruby`
one by one, with a filter on names, or whole if a title is computed.

The lines were run with RSpec 3.12, Rails 6.1, Minitest and test-unit, with and without Bundler.
"""

import os
import posixpath
import re

from ix_hooks.core.disk import text_of
from ix_hooks.graph.folders import folders_above, join, upward
from ix_hooks.graph.languages.runners import Test, argument, holds, run_in

_GEMFILES = ("Gemfile", "gems.rb")
_HELPERS = ("spec/spec_helper.rb", "test/test_helper.rb", "test/helper.rb", "spec/helper.rb")
_LOADS_MINITEST = re.compile(r"""(?m)^\s*require[ (]+["'](?:minitest|maxitest)/(?:\w+/)?(?:autorun|spec)""")
_LITERAL_TITLE = re.compile(
    r"""\s*(?:it|specify|test)[ (]+(["'])(?!\s)([^"#\\]+?)(?<!\s)\1\)?\s*(?:do\b|\{)"""
)


def commands(root: str, tests: list[Test]) -> list[str]:
    projects: dict[str, list[Test]] = {}
    for test in tests:
        projects.setdefault(_home(root, test.path), []).append(test)
    lines = []
    for folder, own in projects.items():
        specs = [test for test in own if _is_rspec(root, folder, test.path)]
        others = [test for test in own if test not in specs]
        if specs:
            lines.append(run_in(folder, *_rspec(root, folder), *_places(specs, folder)))
        if others and holds(root, folder, "bin/rails"):
            lines.append(run_in(folder, *_binstub(root, folder, "rails"), "test", *_places(others, folder)))
        else:
            lines += _minitest(root, folder, others)
    return lines


def _home(root: str, path: str) -> str:
    """Find the project of a test. The gems of a monorepo may share a Gemfile, but each has its own helper."""
    markers = (*_GEMFILES, ".rspec", *_HELPERS)
    return next((folder for folder in folders_above(path) if holds(root, folder, *markers)), "")


def _bundler(root: str, folder: str) -> tuple[str, ...]:
    if any(holds(root, above, *_GEMFILES) for above in upward(folder)):
        return ("bundle", "exec")
    return ()


def _binstub(root: str, folder: str, name: str) -> tuple[str, ...]:
    """Give a script to Ruby if it has lost its permission, as in an archive."""
    script = f"bin/{name}"
    is_executable = os.access(os.path.join(root, folder, script), os.X_OK)
    if not is_executable and re.match(r"#!.*ruby", text_of(root, join(folder, script))):
        return ("ruby", script)
    return (script,)


def _is_rspec(root: str, folder: str, path: str) -> bool:
    """Tell RSpec's files from those of Minitest, whose specs look the same."""
    if not path.endswith("_spec.rb"):
        return False
    files = (path, _helper(root, folder, path))
    return not any(_LOADS_MINITEST.search(text_of(root, file)) for file in files if file)


def _helper(root: str, folder: str, path: str) -> str:
    """Find the helper of the tree of tests that a file is in."""
    helpers = (join(folder, name) for name in _HELPERS if holds(root, folder, name))
    return next((file for file in helpers if path.startswith(f"{posixpath.dirname(file)}/")), "")


def _rspec(root: str, folder: str) -> tuple[str, ...]:
    words = (*_bundler(root, folder), "rspec")
    if holds(root, folder, "bin/rspec"):
        words = _binstub(root, folder, "rspec")
    # RSpec adds the files of a pattern to the given ones, unless the pattern starts with `**`.
    if re.search(r"""(?:--pattern|-P)[ =]+["']?[\w.{]""", text_of(root, join(folder, ".rspec"))):
        words += ("--pattern", "**/*_spec.rb")
    return words


def _places(tests: list[Test], folder: str) -> list[str]:
    places = (argument(test.path, folder) + (f":{test.line}" if test.name else "") for test in tests)
    return list(dict.fromkeys(places))


def _minitest(root: str, folder: str, tests: list[Test]) -> list[str]:
    """Run each file by itself. Without Rails a test is selected by name, so a computed one needs them all."""
    lines = []
    for path in dict.fromkeys(test.path for test in tests):
        file = argument(path, folder)
        words = [*_bundler(root, folder), "ruby", "-Ilib", "-Ispec" if file.startswith("spec/") else "-Itest"]
        source = text_of(root, path)
        helper = _helper(root, folder, path)
        if helper and not re.search(r"(?m)^\s*require.*(?:helper|autorun|test/unit)", source):
            words.append(f"-r./{argument(helper, folder)}")  # as the Rakefile must
        words.append(file)
        names = [_name_pattern(source, test) for test in tests if test.path == path]
        if all(names):
            words += ["-n", f"/^({'|'.join(dict.fromkeys(names))})$/"]
        lines.append(run_in(folder, *words))
    return lines


def _name_pattern(source: str, test: Test) -> str:
    """Match the method that a test becomes: `test_0001_a b` in a spec, else `test_a_b` or `test: a b`."""
    line = "".join(source.split("\n")[test.line - 1 : test.line])
    if not test.name or not line.isascii():
        return ""
    if method := re.match(r"\s*def (test_\w+[?!]?)", line):
        return re.escape(method[1])
    if titled := _LITERAL_TITLE.match(line):
        return r"test(_\d+)?\W*_?" + r"[\s_]+".join(map(re.escape, titled[2].split()))
    return ""
