"""The hosts that `ix-event` answers, each as a replay of its captures and as the real program.

A host has one module here, under its name. It defines `Replay` and, if it can be run here, `Real`.
"""

from importlib import import_module

from ix_hooks import hosts
from ix_hooks.hosts.bridged import BridgedHost

NAMES = [name for name in hosts.HOSTS if isinstance(hosts.load(name), BridgedHost)]
MODULES = {name: import_module(f"{__name__}.{name}") for name in NAMES}
RUNNABLE = [name for name in NAMES if hasattr(MODULES[name], "Real")]
