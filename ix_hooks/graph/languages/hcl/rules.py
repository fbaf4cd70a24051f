"""How names are found in a Terraform module, which is a folder."""

import posixpath

from ix_hooks.graph.languages.crossfile.paths import base_name, folders_above
from ix_hooks.graph.languages.crossfile.rules import IncludeResolver
from ix_hooks.graph.languages.hcl.reader import unit_of
from ix_hooks.graph.link.values import Value, either, guess


class HclResolver(IncludeResolver):
    language = "hcl"

    def op_in(self, path: str, unit: str, name: str) -> Value:
        homes = self.lookups.providers(f"hcl {unit} {name}")
        return either(self.op_name(home, name) for home in homes) if homes else None

    def op_folder(self, path: str, folder: str) -> Value:
        """The file that stands for a module."""
        files = self.lookups.providers(f"hcl {folder}")
        return self.op_file(path, min(files, key=lambda file: base_name(file) != "main.tf", default=""))

    def op_output(self, path: str, module: str, name: str) -> Value:
        for home in self.lookups.providers(f"hcl {unit_of(path)} {module}"):
            if source := self.lookups.name(home, f"{module} source"):
                return self.op_in(path, source[1], f"output.{name}")
        return None

    def op_setting(self, path: str, name: str) -> Value:
        """The variable that a `.tfvars` file sets. One in a folder of its own may be passed to any module."""
        for folder in folders_above(path):
            if self.lookups.providers(f"hcl {folder[:-1]}"):
                found = self.op_in(path, folder[:-1], name)
                return found if folder[:-1] == posixpath.dirname(path) else guess(found)
        return None

    def op_in_parents(self, path: str, name: str) -> Value:
        found = (self.op_file(path, folder + name) for folder in folders_above(path)[1:])
        return next(filter(None, found), None)
