"""`ix-hooks lessons`."""
