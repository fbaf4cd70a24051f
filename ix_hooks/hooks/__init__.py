"""One module per entry point: an event goes in, and a reply or nothing comes out."""
