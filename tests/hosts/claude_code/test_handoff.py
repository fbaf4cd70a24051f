"""The hand-off in the real Claude Code."""

from tests.support.host import use

TASK = "Add a CSV export for invoices. The batch size must be 750."


def first_session(host, repo):
    steps = [
        use("TaskCreate", subject="Write the serializer", description="Rows"),
        use("TaskCreate", subject="Write the download view", description="A response"),
        use("Write", file_path=str(repo.path / "export.py"), content="BATCH = 750\n"),
        use("TaskUpdate", taskId="1", status="completed"),
        {"type": "text", "text": "The serializer is in place."},
    ]
    return host.session(
        repo, steps, prompt=TASK, env={"CLAUDE_CODE_ENABLE_TASKS": "1", "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}
    )


def record_in(session):
    assert not session.failed_hooks()
    return session.received().partition("<session-handoff>")[2].partition("</session-handoff>")[0]


def test_a_new_session_is_handed_the_work_and_a_resumed_one_is_not(host, box, repo):
    first = first_session(host, repo)
    record = record_in(host.session(repo, prompt="continue where we left off"))
    assert f'Task: "{TASK}"' in record
    assert "on the branch main" in record
    assert "Files changed: export.py\nStill to do: Write the download view\n" in record
    assert not record_in(host.session(repo, prompt="continue", args=["--resume", first.id, "--fork-session"]))
    assert not record_in(host.session(repo, prompt="add a resume button to the player"))
    box.wait_for_maps()


def test_what_was_compacted_away_is_recalled(host, box, repo):
    resume, env = ["--resume", first_session(host, repo).id], {"IX_HANDOFF": "off"}
    summary = [{"type": "text", "text": "<summary>Work.</summary>"}]
    host.session(repo, summary, prompt="/compact", args=resume, env=env)
    received = host.session(
        repo, prompt="What batch size does the export use?", args=resume, env=env
    ).received()
    box.wait_for_maps()
    assert "must be 750" in received.partition("<relevant-memories>")[2].partition("</relevant-memories>")[0]


def test_the_instructions_and_to_dos_come_back_after_a_compaction(host, box, repo):
    resume = ["--resume", first_session(host, repo).id]
    host.session(repo, [{"type": "text", "text": "<summary>Work.</summary>"}], prompt="/compact", args=resume)
    record = record_in(host.session(repo, prompt="Go.", args=resume))
    box.wait_for_maps()
    assert "before the compaction" in record
    assert "The batch size must be 750" in record
    assert "Still to do: Write the download view\n" in record
