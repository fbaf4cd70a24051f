"""XML, with XML Schema and XSLT."""

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.xml.reader import XmlReader
from ix_hooks.graph.languages.xml.rules import XmlResolver
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver


def extract(path: str, source: bytes, facts: Facts) -> None:
    XmlReader(path, source, facts).run()


def resolver(lookups: Lookups) -> Resolver:
    return XmlResolver(lookups)
