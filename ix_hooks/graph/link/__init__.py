"""Link: turns the references of a file into edges, by looking through the facts of all files."""
