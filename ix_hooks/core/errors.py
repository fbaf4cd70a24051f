"""The error that is shown to people."""


class IxError(Exception):
    """A failure with a known cause. Its message is one line and names the remedy."""
