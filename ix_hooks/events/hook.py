"""How a hook is declared. The runner, `--help` and each host's registration are all made from this."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ix_hooks.core.settings import Setting
    from ix_hooks.events.event import Event, Reply
    from ix_hooks.events.request import Request


class Trigger:
    """An occasion on which a hook runs: a kind of event and, for a tool call, the tool's `actions`.

    `failed` and `programs` narrow it in a host that can filter, which only saves starting the hook. A host
    does not wait for a trigger that is `in_background`.
    """

    def __init__(
        self,
        kind: str,
        *actions: str,
        failed: bool | None = None,
        programs: tuple[str, ...] = (),
        cmdlets: tuple[str, ...] = (),  # what PowerShell has beside those programs
        in_background: bool = False,
    ) -> None:
        self.kind, self.actions = kind, actions
        self.failed, self.programs, self.cmdlets = failed, programs, cmdlets
        self.in_background = in_background

    def matches(self, event: Event) -> bool:
        return event.kind == self.kind and (not self.actions or event.action in self.actions)


class Hook:
    """A hook runs on its `triggers`, the usual one first, if any of its `switches` is on or it has none.

    `handle` returns a reply or raises Silence. The hook gives up after `deadline` seconds, before the
    host does at `timeout`. It `also_accepts` some kinds of event that no host is asked to send it.

    One that `uses_store` writes or recalls the user's text, and is silent while a privacy setting is not
    understood. One that `tells_faults` says so to the user. A `witness` notes the turns during which
    learning is off, and does so even when it is switched off itself.
    """

    def __init__(
        self,
        name: str,
        summary: str,
        handle: Callable[[Request], Reply],
        *,
        triggers: tuple[Trigger, ...],
        sample: str,
        also_accepts: tuple[str, ...] = (),
        switches: tuple[Setting, ...] = (),
        deadline: float = 3,
        timeout: int = 10,
        needs_project: bool = True,
        uses_store: bool = False,
        tells_faults: bool = False,
        witness: bool = False,
    ) -> None:
        self.name, self.summary, self.handle, self.sample = name, summary, handle, sample
        self.triggers, self.switches = triggers, switches
        self.kinds = (*(trigger.kind for trigger in triggers), *also_accepts)
        self.deadline, self.timeout, self.needs_project = deadline, timeout, needs_project
        self.uses_store, self.tells_faults, self.witness = uses_store, tells_faults, witness
