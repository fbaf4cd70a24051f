"""Resolves Java across files. Each module adds one layer of the language's rules to the resolver."""
