"""HCL: Terraform, Packer and Terragrunt."""

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.hcl.reader import HclReader
from ix_hooks.graph.languages.hcl.rules import HclResolver
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver


def extract(path: str, source: bytes, facts: Facts) -> None:
    HclReader(path, source, facts).run()


def resolver(lookups: Lookups) -> Resolver:
    return HclResolver(lookups)
