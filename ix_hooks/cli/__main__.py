"""`python -m ix_hooks.cli`."""

from ix_hooks.cli.main import main

main()
