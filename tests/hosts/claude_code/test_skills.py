"""The skills and the agent, held against the real command line and run in the real Claude Code."""

import re
import shlex

import click
import pytest

from ix_hooks.cli.main import cli
from tests.support.host import CHECKOUT, use

SKILLS = sorted(CHECKOUT.glob("skills/*/SKILL.md"))
TEXTS = sorted([*CHECKOUT.glob("skills/*/*.md"), *CHECKOUT.glob("agents/*.md")])
GRAPH_SKILLS = ("architecture", "debug", "docs", "impact", "investigate", "plan", "review", "understand")
READ_ONLY = {
    *("callees", "callers", "depends", "explain", "impact", "imported-by", "imports", "inventory", "locate"),
    *("overview", "rank", "read", "search", "smells", "stats", "subsystems", "tests", "text", "trace"),
    *("entry-points", "explore", "review", "routes", "verify"),
}
# Named to the user as a remedy, and never run by the model.
REMEDIES = {"map", "doctor"}


def commands_in(text):
    return [shlex.split(line) for line in re.findall(r"`ix-hooks ([^`]+)`", text)]


def parts(skill):
    _, front, body = skill.read_text().split("---\n", 2)
    briefs = re.findall(r"\$\{CLAUDE_PLUGIN_ROOT\}/(skills/[^`]+)`", body)
    return front, body + "".join((CHECKOUT / brief).read_text() for brief in briefs)


@pytest.mark.parametrize("file", TEXTS, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_every_command_is_accepted_by_the_command_line(file):
    commands = commands_in(file.read_text())
    assert commands
    for name, *arguments in commands:
        command = cli.get_command(click.Context(cli), name)
        assert command, name
        command.make_context(name, arguments if name in REMEDIES else [*arguments, "--format", "llm"])


@pytest.mark.parametrize("name", GRAPH_SKILLS)
def test_a_skill_is_hidden_and_approves_just_the_queries_that_it_runs(name):
    front, body = parts(CHECKOUT / f"skills/ix-{name}/SKILL.md")
    assert f"name: ix-{name}\n" in front
    assert "disable-model-invocation: true\n" in front
    approved = set(re.findall(r"Bash\((.*)\)", front))
    used = {command[0] for command in commands_in(body)} - REMEDIES
    assert approved == {f"ix-hooks {command} *" for command in used}
    assert len(used) > 2
    assert used <= READ_ONLY
    assert "## If there is no graph" in body


def test_a_skill_runs_without_a_permission_prompt(host, shop):
    brief = CHECKOUT / "skills/ix-understand/system-explorer-brief.md"
    task = "Describe the cart."
    steps = [
        use("Bash", command="ix-hooks stats"),
        use("Bash", command="ix-hooks explain cart_total --format llm"),
        use("Read", file_path=str(brief)),
        use(
            "Agent",
            subagent_type="ix-hooks:ix-explorer",
            description="Cart",
            prompt=task,
            run_in_background=False,
        ),
        use("Bash", command="ix-hooks disable"),
    ]
    subagents = {task: [use("Bash", command="ix-hooks overview shop/cart.py --format llm")]}
    session = host.session(
        shop, steps, prompt="/ix-understand the user's cart", allowed=(), subagents=subagents
    )
    assert "to someone new to it: the user's cart" in session.received()
    assert str(brief) in session.received().partition("Role: system explorer")[0]
    assert [bool(result.get("is_error")) for result in session.tool_results()] == [False] * 4 + [True]
    assert "Role: system explorer" in session.received()
    assert "unused_helper" in session.received(task)


def test_a_model_call_carries_only_the_agents_description(host, shop):
    request = str(host.session(shop).requests[None][0])
    assert request.count("Answers open questions about this codebase") == 1
    assert not [skill for skill in SKILLS if f"ix-hooks:{skill.parent.name}" in request]
    assert "ix-impact" not in request
