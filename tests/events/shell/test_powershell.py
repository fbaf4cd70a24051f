"""PowerShell lines, as the judges of a shell line see them."""

import os

import pytest

from ix_hooks.core import context
from ix_hooks.core.text import in_folder, in_turn, shell_line
from ix_hooks.events.event import SHELL, Event
from ix_hooks.events.shell import checking
from ix_hooks.events.shell.effects import may_write
from ix_hooks.events.shell.line import Line
from ix_hooks.events.shell.opened import files_changed, files_read
from ix_hooks.events.shell.runs import runs_in
from ix_hooks.events.shell.searches import searches_in
from ix_hooks.events.shell.writes import LIKELY, NAMED, writes_of
from ix_hooks.lessons.errors import find_failure, shows_failure


@pytest.fixture
def root(box):
    return str(box.repo({"src/a.py": "", "src/b.py": "", "tests/test_a.py": ""}, git=False).path)


def call(line, cwd):
    return Event(action=SHELL, command=line, is_powershell=True, cwd=cwd)


def test_searches():
    for line, expected in {
        "Get-ChildItem src -Recurse -Filter *.py | Select-String -Pattern 'total'": (
            ["total"],
            "src",
            "*.py",
        ),
        r"gci .\src\*.py -r | ? { $_.Length } | SLS total": (["total"], "src", "*.py"),
        r'sls -Path src\a.py -Patt "total\(", ' "'it''s'": (["total\\(", "it's"], "src/a.py", ""),
        r"(Select-String total src\a.py).Line": (["total"], "src/a.py", ""),
        r"Get-Content src\a.py | Select-String `$total": (["$total"], "src/a.py", ""),
        r'FINDSTR /s /n "total add" src\*.py': (["total", "add"], "src", "*.py"),
        r'findstr /C:"def total" src\a.py': (["def total"], "src/a.py", ""),
        r"rg.exe -A 3 -g *.py '\btotal\b' .\src\shop": ([r"\btotal\b"], "src/shop", "*.py"),
        "Set-Location src; git grep `\n  'cart\\.total'": ([r"cart\.total"], "src", ""),
        'pwsh -NoProfile -Command "cd src; rg total"': (["total"], "src", ""),
    }.items():
        (search,) = searches_in(line, "/shop", is_powershell=True)
        place = os.path.relpath(*search.paths, "/shop")
        assert (search.patterns, place, "".join(search.filters)) == expected, line
        assert search.reads_files_as_they_are, line


def test_what_searches_no_code():
    for line in [
        "pytest | Select-String total",
        "'total' | sls total",
        "sls -NotMatch total a.py",
        "@'\nrg total\n'@ | Set-Content a.sh",
        "ls # ; rg total",
    ]:
        assert searches_in(line, "/shop", is_powershell=True) == [], line


def test_how_a_search_prints():
    line = "sls total a.py -Context 1,20 -CaseSensitive | select -First 30"
    printing = searches_in(line, "/shop", is_powershell=True)[0].printing
    assert (printing.before, printing.after, printing.head, printing.ignores_case) == (1, 20, 30, False)


def test_lines_that_only_read():
    for line in [
        r"[Console]::OutputEncoding = [Text.Encoding]::UTF8; Get-Content src\a.py 2>$null",
        "$i = 1; gc a.py | ForEach-Object { '{0}: {1}' -f $i++, $_.Trim() }",
        "gci | select Name, @{n='KB'; e={$_.Length / 1kb}} | ft -AutoSize",
        "if(Test-Path a.py){(Get-Content a.py)[10..40]}else{Write-Host 'rm a.py > b'}",
        "git status 2>&1\n  | Out-String <# rm a.py #>",
        "Remove-Item a.py -WhatIf",
        "ix-hooks.exe callers 'Basket.add'",
    ]:
        assert not may_write(line, is_powershell=True), line


def test_what_is_not_understood_may_write(root):
    for line in [
        "Invoke-Expression $line",
        "(Get-Item a.py).Delete()",
        "gci *.py | % Delete",
        "(Get-Item a.py).$name()",
        "[IO.Directory]::Delete('src')",
        "& $tool",
        r".\rewrite.ps1",
        "echo 'left open",
        "echo )",
        "(" * 500,
    ]:
        assert may_write(line, is_powershell=True), line
        assert any(w.whole_tree and w.strength == LIKELY for w in writes_of(call(line, root), root)), line


def test_which_files_a_line_writes(root):
    a, b, c = ({f"src/{name}.py": NAMED} for name in "abc")
    for line, expected in {
        r"(Get-Content src\a.py) -replace 'old', 'new' | Set-Content src\a.py": a,
        r"$p = 'src\a.py'; $t = gc $p -Raw; sc -Value $t.Replace('a', 'b') -LiteralPath $P": a,
        r'[IO.File]::WriteAllText("$PWD\src\a.py", $text, [Text.UTF8Encoding]::new($false))': a,
        "@'\nit's $x; rm y\n'@ | Out-File -Encoding utf8 src\\c.py": c,
        r"foreach ($f in 'src\a.py', 'src\b.py') { Add-Content $f '# x' }": a | b,
        r'"x = 1">src\b.py; echo y >> (Join-Path src a.py)': a | b,
        r'echo "$(RM -r -fo src\a.py -ErrorAction Ignore)"': a,
        r"Rename-Item src\a.py c.py": a | c,
        r"Move-Item -Dest tests src\a.py": a | {"tests/a.py": NAMED},
        r"Copy-Item src\a.py src\c.py": c,
        "New-Item -Path src -Name c.py; ni -ItemType Directory lib": c,
        "Push-Location src; del a.py; Pop-Location; del src/b.py": a | b,
        "gci src -r -Filter *.py | % { (gc $_.FullName) -replace 'a' | sc $_.FullName }": {
            "src/*.py": LIKELY
        },
        r". .\.venv\Scripts\Activate.ps1; $env:CI = 1; py -3.12 -m pytest; npm.cmd test; rm Env:\CI": {},
    }.items():
        writes = writes_of(call(line, root), root)
        assert {os.path.relpath(w.place, root): w.strength for w in writes} == expected, line
        assert may_write(line, is_powershell=True), line


def test_files_that_are_opened(root):
    opening = call(r"cd src; Get-Content -TotalCount 5 .\a.py; Add-Content b.py x", root)
    assert (files_read(opening), files_changed(opening)) == ([f"{root}/src/a.py"], [f"{root}/src/b.py"])


def test_runs_of_tests(root):
    typed = r".\.venv\Scripts\python.exe -m pytest tests\test_a.py::test_x"
    line = f"$env:PYTHONPATH = 'src'; {typed} 2>&1 | Select-Object -Last 20"
    (run,) = runs_in(line, root, is_powershell=True)
    assert (run.runner, run.paths) == ("pytest", [(f"{root}/tests/test_a.py", "test_x")])
    assert checking.test_command(line, is_powershell=True) == typed
    for line in (r".\gradlew.bat test", r"pwsh -File .\run_tests.ps1", "cmd /c npm test", "git.exe commit"):
        assert checking.checks_or_commits(line, is_powershell=True), line


@pytest.mark.parametrize(
    "output",
    [
        "tox: The term 'tox' is not recognized as a name of a cmdlet, function, script file, or executable",
        "tox.exe : The term 'tox.exe' is not recognized as the name of a cmdlet, function, script file\r\n"
        "At line:1 char:1\r\n    + FullyQualifiedErrorId : CommandNotFoundException\r\n",
        "'tox' is not recognized as an internal or external command,\r\noperable program or batch file.",
    ],
)
def test_a_missing_command_is_the_same_error_as_in_bash(output):
    failure = find_failure(output)
    assert failure.signature == find_failure("bash: tox: command not found").signature
    assert shows_failure(output) and failure.is_of_start() and failure.is_of_environment()


def test_commands_are_suggested_in_the_agents_shell():
    words = ["C:/Program Files/mvn", "-Dit.test=A,B", "@x", 'it\'s "$x" `', "a</b"]
    with context.Context() as request:
        request.is_powershell = True
        line = shell_line(*words)
        assert in_turn(in_folder("a b", "tox"), "make") == "pushd 'a b'; tox; popd; make"
    assert line == """& 'C:/Program Files/mvn' '-Dit.test=A,B' '@x' "it's `"`$x`" ``" "a<`/b\""""
    assert Line(line, is_powershell=True).commands[0].words == words
