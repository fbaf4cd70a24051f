"""`ix-session`: starts the indexes, and teaches the agent the graph commands.

It speaks to the model when a session or a subagent starts in a project with indexed code, and again after a
compaction. It says how the tests, build and lint are run, if that keeps having to be learnt. A subagent, and
a session that was compacted, also get the standing preferences, and the latter its task and to-dos. It tells
the user once what is stored and which rules were noticed, and shows a weekly digest of the lessons.
"""

from __future__ import annotations

from ix_hooks import runner
from ix_hooks.events.event import AGENT_START, SESSION_START, Reply
from ix_hooks.events.hook import Hook, Trigger


def handle(request: runner.Request) -> Reply:
    from ix_hooks.features.lessons import opening_lessons, weekly_digest
    from ix_hooks.features.memory.briefing import preferences_at_start
    from ix_hooks.features.session_start import graph_commands, prepare, start_index

    if request.event.kind == AGENT_START:
        return runner.joined(request, graph_commands, preferences_at_start, opening_lessons)

    from ix_hooks import hosts
    from ix_hooks.features.memory.access import scan_documents
    from ix_hooks.features.memory.handoff import at_start
    from ix_hooks.features.memory.proposals import new_proposals
    from ix_hooks.features.session_news import capture_nudge, notices

    is_seen = request.force or hosts.load(request.event.host).reaches_user(request.event)
    for_the_user = (notices, new_proposals, weekly_digest) if is_seen else ()
    return runner.joined(
        request,
        prepare,
        start_index,
        scan_documents,
        graph_commands,
        preferences_at_start,
        opening_lessons,
        at_start,
        capture_nudge,
        *for_the_user,
    )


HOOK = Hook(
    "ix-session",
    "At the start of a session or subagent, starts the indexes and teaches the agent the commands.",
    handle,
    triggers=(
        Trigger(SESSION_START),
        Trigger(AGENT_START),
    ),
    sample='{"hook_event_name": "SessionStart", "source": "startup"}',
    needs_project=False,
    tells_faults=True,
)
main = runner.program(HOOK)
