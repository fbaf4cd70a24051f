"""HTML, and the templates of Django and Jinja."""

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.languages.html.reader import HtmlReader
from ix_hooks.graph.languages.html.rules import HtmlResolver
from ix_hooks.graph.link.lookups import Lookups
from ix_hooks.graph.link.resolver import Resolver


def extract(path: str, source: bytes, facts: Facts) -> None:
    HtmlReader(path, source, facts).run()


def resolver(lookups: Lookups) -> Resolver:
    return HtmlResolver(lookups)
