"""Set-up for each host."""
