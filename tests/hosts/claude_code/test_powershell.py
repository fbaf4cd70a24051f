"""Claude Code's PowerShell tool: its recorded payloads, and the real host where `pwsh` is on PATH."""

import os
import shutil

import pytest

from ix_hooks.core import context
from ix_hooks.graph.languages.runners import run_in
from ix_hooks.hooks import all_hooks
from ix_hooks.hosts.claude_code import permissions, settings_files
from ix_hooks.hosts.claude_code.registration import registration, without_shell
from ix_hooks.lessons.usage import _runs
from tests.support.host import CHECKOUT, USUAL_TOOLS, use
from tests.support.sandbox import BIN
from tests.support.shop import ALL_ON
from tests.support.transcripts import Transcript

RENAME = r"(Get-Content shop\cart.py) -replace 'cart_total','basket_total' | Set-Content shop\cart.py"


def context_of(reply):
    return reply["hookSpecificOutput"]["additionalContext"]


def ran(transcript, command, error=""):
    output = f"Exit code 1\n{error}" if error else "3 passed"
    return transcript.tool("PowerShell", {"command": command}, output, failed=bool(error))


def test_a_search_is_answered(shop):
    reply = shop.hook("ix-bash", shop.payload("PreToolUse.PowerShell.search"), env=ALL_ON)
    assert "shop/checkout.py:6" in context_of(reply)


@pytest.mark.parametrize("capture", ["PostToolUse.PowerShell.replace", "PostToolBatch.PowerShell"])
def test_a_replacement_breaks_callers(shop, capture):
    shop.hook("ix-verify", shop.payload("UserPromptSubmit"))
    cart = shop.path / "shop/cart.py"
    cart.write_text(cart.read_text().replace("cart_total", "basket_total"))
    payload = shop.payload(capture)
    payload.get("tool_calls", [payload])[0]["tool_input"]["command"] = RENAME
    assert "shop/checkout.py" in context_of(shop.hook("ix-verify", payload))


def test_lessons_are_kept_as_they_were_typed(repo):
    failure = repo.payload("PostToolUseFailure.PowerShell")
    transcript = Transcript(repo).prompt("Run the checks.")
    ran(transcript, "pytestx -q", failure["error"].partition("\n")[2])
    ran(transcript, r"& '.\my env\Scripts\pytestx.exe' -q")
    ran(transcript, r"py -m pytest tests\unit", "ModuleNotFoundError: No module named 'shop'")
    ran(transcript, r"$env:PYTHONPATH = '.\src'; py -m pytest tests\unit")
    transcript.reply("They pass.").stop()
    assert r"`&amp; '.\my env\Scripts\pytestx.exe' -q` worked" in context_of(repo.hook("ix-advise", failure))
    asking = repo.payload("UserPromptSubmit", prompt="How do I run the tests?")
    usage = r"$env:PYTHONPATH = '.\src'; py -m pytest"
    assert f"`{usage}` worked where plain `py -m pytest` failed" in context_of(repo.hook("ix-recall", asking))
    assert [run.tool for run in _runs(usage)] == ["export", "pytest"]


def test_the_real_host_delivers_all_of_it_without_a_shell(host, shop, box, monkeypatch):
    if not (pwsh := shutil.which("pwsh")):
        pytest.skip("needs pwsh")
    monkeypatch.setattr("sys.argv", [str(BIN / "ix-hooks")])
    plugin = box.root / "plugin"
    shutil.copytree(CHECKOUT / ".claude-plugin", plugin / ".claude-plugin")
    (plugin / "hooks.json").write_text(registration(all_hooks(), without_shell))
    env = ALL_ON | {name: value for name, value in os.environ.items() if name.startswith("DOTNET_")}
    env |= {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    env |= {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1", "PATH": f"{host.env['PATH']}:{os.path.dirname(pwsh)}"}
    shop.write({"serve.py": "import os\nos.environ['SHOP_REGION']\n"})

    def session(*commands):
        steps = [use("PowerShell", command=command) for command in commands]
        done = host.session(shop, steps, allowed=(*USUAL_TOOLS, "PowerShell"), plugin=plugin, env=env)
        box.wait_for_maps()
        assert not done.failed_hooks()
        return done.received()

    fixed = "$env:SHOP_REGION = 'eu'; python3 serve.py"
    first = session("gci -Recurse -Filter *.py | sls add_item", "python3 serve.py", fixed, RENAME)
    assert first.count("Basket.add_item") == 1, first[-1500:]
    assert first.count("edits broke") == 1
    assert f"`{fixed}`" in session("python3 serve.py")


def test_a_suggested_command_sets_its_variables_as_powershell_does():
    with context.Context():
        context.current().is_powershell = True
        line = run_in("web", "env", "TZ=UTC", "npx", "mocha", "--grep=due")
    assert line == "pushd web; $env:TZ='UTC'; npx mocha --grep=due; $env:TZ=$null; popd"


def test_removing_leaves_the_rule_that_the_user_had_for_the_other_shell(box, monkeypatch):
    users, ours = "Bash(ix-hooks remember *)", "PowerShell(ix-hooks remember *)"
    monkeypatch.setattr(permissions, "RULES", [users, ours])
    settings_files.write({"permissions": {"allow": [users]}})
    permissions.allow()
    assert permissions.is_allowed()
    permissions.withdraw()
    assert settings_files.read_to_edit() == {"permissions": {"allow": [users]}}
