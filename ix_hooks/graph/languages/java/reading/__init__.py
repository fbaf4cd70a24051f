"""Turns one Java file into facts. Each module adds one layer of the grammar to the reader."""
