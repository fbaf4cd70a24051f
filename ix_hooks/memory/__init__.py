"""Long-term memory: memories, exchanges and documents, in one SQLite file."""
