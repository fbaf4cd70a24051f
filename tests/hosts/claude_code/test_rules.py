"""Rules in the real Claude Code, with the default settings."""

from tests.support.host import strings, use

RULE = "Never edit an applied migration."


def test_the_model_has_the_rule_before_the_file_changes(host, repo):
    repo.write({"migrations/0001.py": "x = 1\n"})
    repo.cli("remember", RULE, "--category", "preference", "--paths", "migrations/")
    file = repo.path / "migrations/0001.py"
    steps = [
        use("Read", file_path=str(file)),
        use("Edit", file_path=str(file), old_string="1", new_string="2"),
    ]
    session = host.session(repo, steps)
    assert [" ".join(strings(sent["messages"])).count(RULE) for sent in session.requests[None]] == [0, 1, 1]
    assert file.read_text() == "x = 2\n"

    seen = []

    def again():
        seen.append(file.read_text())
        return use("Bash", command="sed -i s/2/3/ migrations/0001.py")

    session = host.session(repo, [use("Bash", command="sed -i s/2/3/ migrations/0001.py"), again])
    refused, repeated = session.tool_results()
    assert RULE in " ".join(strings(refused))
    assert not repeated.get("is_error")
    assert [*seen, file.read_text()] == ["x = 2\n", "x = 3\n"]
    assert not session.failed_hooks()


def test_a_stated_rule_is_confirmed_and_reaches_a_subagent(host, box, repo):
    first = host.session(repo, prompt=RULE)
    box.wait_for_maps()
    (proposal,) = repo.json("memory", "list", "--status", "proposed")["results"]
    # On a busy machine the turn may end before it is learnt.
    told = first.shown() or host.session(repo).said_at_start()
    assert f"memory confirm {proposal['id']}" in told
    assert "memory confirm" not in first.received()
    repo.json("memory", "confirm", proposal["id"])
    steps = [use("Agent", description="d", prompt="Look.", subagent_type="Explore", run_in_background=False)]
    second = host.session(repo, steps, subagents={"Look.": []})
    for agent in (None, "Look."):
        assert "The user's standing preferences" in second.received(agent)
        assert f"] {RULE}" in second.received(agent)
