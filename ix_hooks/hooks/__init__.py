"""One file for each entry point: its declaration, cheap guards, and a call to a feature.

A hook that is switched off must load next to nothing, so each imports its feature inside `handle`.
"""

from ix_hooks.events.hook import Hook

# In the order in which they run, where they run one after another.
_MODULES = (
    "session briefing recall intercept bash rules pre_edit ingest dependents generated advise verify "
    "annotate map learn"
)


def all_hooks() -> list[Hook]:
    from importlib import import_module

    return [import_module(f"{__name__}.{name}").HOOK for name in _MODULES.split()]
