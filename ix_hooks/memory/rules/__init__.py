"""Standing rules: noticing them in what the user types, and the files that a memory is tied to."""
