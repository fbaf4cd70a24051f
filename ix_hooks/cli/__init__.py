"""The `ix-hooks` command."""
