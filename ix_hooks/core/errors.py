"""The errors that are shown to people."""

# What the user should hear of, although the work went on. A command prints them, and a hook logs them.
notices: list[str] = []


class IxError(Exception):
    """A failure with a known cause. Its message is one line and names the remedy."""


class NotFound(IxError):
    """An id that nothing in view has."""
