"""`ix-hooks lessons publish`, `unpublish`, `pull`, `review` and `trust`: the commands for a relay."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import click

from ix_hooks.api import sharing
from ix_hooks.api.answers import Answer, Row
from ix_hooks.api.records import record
from ix_hooks.cli.inputs import here, integer
from ix_hooks.cli.render import can_ask, preview, print_table, rendered, say, say_lines, summarised, warn
from ix_hooks.core.errors import IxError
from ix_hooks.core.text import count
from ix_hooks.lessons.relay import inbox, keys, publishing, pulling


def _event_lines(shown: Row, indent: int | None) -> Iterator[str]:
    for event in shown["events"]:
        yield from json.dumps(event, indent=indent, ensure_ascii=False).split("\n")
    yield f"{shown['notice']} Your keys are announced with it."


def _confirm(shown: Row, must_ask: bool) -> None:
    preview(text=_event_lines(shown, indent=2), llm=_event_lines(shown, indent=None))
    if not must_ask:
        return
    if not can_ask():
        raise IxError(
            "nothing was sent", "To publish without a terminal, add --yes", code="not_confirmed", **shown
        )
    if not click.confirm(f"Send {count(len(shown['events']), 'event')}?"):
        raise IxError("nothing was sent", code="not_confirmed")


def _nothing_sent(answer: Row) -> list[str]:
    return ["Nothing was sent." if answer["events"] else "There is nothing to publish."]


def _print_published(answer: Row) -> None:
    say_lines([result["message"] for result in answer["results"]] or _nothing_sent(answer))
    if any(result["state"] == "waiting" for result in answer["results"]):
        warn("the outbox is tried again after later turns, or now by `ix-hooks lessons publish --outbox`")


@click.command("publish")
@click.argument("ids", metavar="[ID...]", nargs=-1)
@click.option("--outbox", "only_outbox", is_flag=True, help="Send only what waits in the outbox.")
@click.option("--dry-run", is_flag=True, help="Only show what would be sent.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask. Without a terminal, it is required.")
@rendered(
    text=_print_published,
    llm=lambda answer: [record("publish", **result) for result in answer["results"]] or _nothing_sent(answer),
    fails=lambda answer: any(map(sharing.is_undone, answer["results"])),
)
def publish(ids: tuple[str, ...], only_outbox: bool, dry_run: bool, yes: bool) -> Row:
    """Publish lessons, for anyone to read.

    Without an ID, it sends the outbox and this project's unpublished lessons, except those from AgentXP.

    What is published cannot be deleted. An event holds what, tried, learned, outcome, the tags, the time and
    your public keys. Home directories become `~`, and user names USER, except impersonal ones such as root.
    Your project's own file and function names stay.

    An event waits in the outbox until its relay confirms it, and is tried again after later turns.

    JSON keys: relay, notice, events, dryRun, results (id, event, message, state). The states published,
    known, withdrawn and cancelled exit 0. The states waiting, refused, unfit and dropped exit 1.
    """
    if ids and only_outbox:
        raise click.UsageError("Give ids or --outbox, not both")
    confirm = partial(_confirm, must_ask=not (yes or dry_run))
    return sharing.publish(here().access().repository, list(ids), only_outbox, dry_run, confirm)


@click.command("unpublish")
@click.argument("identity", metavar="[ID]", default="")
@rendered(
    text=lambda result: say(result["message"]),
    llm=lambda result: [record("unpublish", **result)],
    fails=sharing.is_undone,
)
def unpublish(identity: str) -> Row:
    """Supersede a published lesson; the relay keeps its text.

    Without an ID, it takes the latest that was published from any project. Others' ix-hooks drops the lesson
    at their next pull.

    It needs the keys in relay-keys.json, in the data directory.

    JSON keys: id, event, message, state, as for a result of `publish`.
    """
    return publishing.unpublish(identity)


@click.command("pull")
@integer("--limit", 1, 10**6, default=5000, help="The newest events to read.")
@summarised("pull")
def pull(limit: int) -> Answer:
    """Fetch others' lessons.

    They are held for `review`, unless you trust their operator.

    Each pull starts from the newest event, and leaves out those dated over a day ahead. It starts no new
    listing after two minutes, takes a reply of up to 16 MB, and can read 500 events that are dated in the
    same second. When it cannot read everything, it also asks by key for the operators that you trust or have
    accepted a lesson from.

    A lesson that you accept applies in every project, ranked below your own. A relay can hide any event,
    including a withdrawal.

    A team's relay at a private address needs IX_RELAY_ALLOW_PRIVATE=on, and SSL_CERT_FILE names its
    certificate authority. Redirects and proxies are not used.

    JSON keys: added, held, withdrawn, refused, truncated.
    """
    result = pulling.pull(limit)
    sentence = (
        f"{count(result['added'], 'lesson')} added on trust, {result['held']} held for review, "
        f"{result['withdrawn']} withdrawn by authors, {result['refused']} refused as unproved or unsafe."
    )
    if result["held"]:
        sentence += " See `ix-hooks lessons review`."
    if result["truncated"]:
        sentence += " Not all of the relay was read; a higher --limit may help."
    return Answer(result, sentence=sentence)


def _held_lines(held: Answer, show: Callable[[Row], Iterable[str]]) -> Iterator[str]:
    """Give the lessons that wait for review. On a terminal, the user decides on each once it is printed."""
    if not held["results"]:
        yield "No lesson is held."
        return
    yield "Strangers wrote these. Accept only what you would run yourself."
    for row in held["results"]:
        yield from show(row | {"tags": ", ".join(row["tags"])})
        if can_ask() and not _decide(row["id"]):
            return
    if held["truncated"]:
        yield "There are more; raise --limit."
    if not can_ask():
        yield "Decide with `ix-hooks lessons review --accept ID` or `--reject ID`."


def _print_review(answer: Answer) -> None:
    if "sentence" in answer.aside:
        say(answer.aside["sentence"])
    else:
        say_lines(_held_lines(answer, lambda row: ["", *(f"{k:>8}  {v}" for k, v in row.items() if v)]))


def _review_records(answer: Answer) -> Iterable[str]:
    if "sentence" in answer.aside:
        return [record("review", **answer)]
    return _held_lines(answer, lambda row: [record("held", **row)])


def _decide(identity: str) -> bool:
    """Ask what to do with a held lesson, and do it. Return whether the user wants to go on."""
    choices = click.Choice(["a", "r", "s", "q"], case_sensitive=False)
    answer = click.prompt("Accept, reject, skip or quit", type=choices, default="s")
    if answer == "a":
        inbox.review(accept=[identity], reject=[])
    elif answer == "r":
        inbox.review(accept=[], reject=[identity])
    return bool(answer != "q")


@click.command("review")
@click.option("--accept", metavar="ID", multiple=True, help="Let it be injected, in every project.")
@click.option("--reject", metavar="ID", multiple=True, help="Erase it. It is not pulled again.")
@click.option("--reject-all", is_flag=True, help="Reject every other held lesson.")
@integer("--limit", 1, 10**9, default=50)
@rendered(text=_print_review, llm=_review_records)
def review(accept: tuple[str, ...], reject: tuple[str, ...], reject_all: bool, limit: int) -> Answer:
    """Read the lessons that are held, and accept or reject them.

    On a terminal it asks about each. A text that you reject or forget is not pulled again, whoever signs it.

    JSON keys: results and truncated; or, after a decision by flag, accepted and rejected.
    """
    if accept or reject or reject_all:
        accepted, rejected = sharing.review(accept, reject, reject_all)
        sentence = f"Accepted {len(accepted)} and rejected {len(rejected)}."
        return Answer({"accepted": accepted, "rejected": rejected}, sentence=sentence)
    held = inbox.held()
    names = ("id", "operator", "what", "tried", "learned", "outcome", "tags")
    rows = [{name: getattr(one, name) for name in names} for one in held[:limit]]
    return Answer({"results": rows, "truncated": len(held) > limit})


def _print_trust(answer: Answer) -> None:
    if "sentence" in answer.aside:
        say(answer.aside["sentence"])
        return
    say(f"Your operator key, for your team to trust: {answer['operator']}")
    say(f"You trust {count(len(answer['trusted']), 'operator')}.")
    print_table(("Key", "Name"), [(row["key"], row["name"]) for row in answer["trusted"]])


def _trust_records(answer: Answer) -> Iterator[str]:
    yield record("trust", **{key: value for key, value in answer.items() if key != "trusted"})
    yield from (record("trusted", **row) for row in answer.get("trusted", ()))


@click.command("trust")
@click.argument("key", required=False)
@click.option("--name", default="", help="Whose key it is, for your own list.")
@click.option(
    "--remove", "--revoke", "remove", is_flag=True, help="Stop trusting it, and hold its lessons again."
)
@rendered(text=_print_trust, llm=_trust_records)
def trust(key: str | None, name: str, remove: bool) -> Answer:
    """Take an operator's lessons without review.

    Without a KEY, it shows your own key, to give to your team, and those that you trust. An operator key
    stands for a person. It signs a delegation to an agent key, which signs the lessons.

    If you stop trusting an operator, its lessons are held again. If it revokes its agent, they are removed at
    the next pull. In both cases, those that you accepted yourself stay. If it supersedes a lesson, that is
    removed. A lesson whose delegation has expired is held in spite of trust, since an expired key can
    backdate.

    JSON keys: operator and trusted; or, with a KEY, key and either added or held.
    """
    if key is None:
        if remove or name:
            raise click.UsageError("Give the operator's KEY")
        own = keys.own().operator.public
        rows = [{"key": other, "name": whose} for other, whose in inbox.trusted().items()]
        return Answer({"operator": own, "trusted": rows})
    if remove:
        held = inbox.distrust(key)
        sentence = f"No longer trusted. {count(held, 'lesson')} held again."
        return Answer({"key": key, "held": held}, sentence=sentence)
    added = inbox.trust(key, name)
    return Answer({"key": key, "added": added}, sentence=f"Trusted. {count(added, 'held lesson')} added.")
