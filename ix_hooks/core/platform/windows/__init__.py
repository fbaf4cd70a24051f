"""What Windows does otherwise. Only the modules of `core.platform` import this, and only there."""
