"""What the host tells the model by itself, which memory need not repeat."""

from __future__ import annotations

from ix_hooks import hosts
from ix_hooks.memory.item import DOCUMENT, MEMORY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ix_hooks.events.request import Request
    from ix_hooks.memory.item import Item
    from ix_hooks.memory.rules.repeats import Instructions

_KEPT = "instructions"


def is_known_to_host(request: Request, item: Item) -> bool:
    """Say whether an item is a file that the host loads, or a memory that such a file already holds."""
    if item.source == DOCUMENT:
        return hosts.load(request.event.host).loads_document(request.directory, item.path)
    return item.source == MEMORY and _instructions(request).hold(item.text)


def _instructions(request: Request) -> Instructions:
    from ix_hooks.memory.rules.repeats import Instructions

    if _KEPT not in request.kept:
        event = request.event
        directory = event.start_directory or request.directory
        request.kept[_KEPT] = Instructions(hosts.load(event.host).instructions(directory, event.agent_type))
    instructions: Instructions = request.kept[_KEPT]
    return instructions
