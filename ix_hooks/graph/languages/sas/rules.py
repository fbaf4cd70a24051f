"""How SAS's macros and included files are found."""

from ix_hooks.graph.languages.crossfile.rules import IncludeResolver
from ix_hooks.graph.link.values import Value


class SasResolver(IncludeResolver):
    language = "sas"

    def op_deployed(self, path: str, tail: str) -> Value:
        """A guess at the file with which a path shares the longest ending."""
        parts = tail.split("/")
        endings = ("/".join(parts[start:]) for start in range(len(parts)))
        return next(filter(None, (self.op_file_ending(path, ending) for ending in endings)), None)
