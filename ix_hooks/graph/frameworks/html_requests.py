"""The forms, links and htmx attributes of a page, whose paths lead to routes in any language.

A path must start at the site's root. The method is the form's, or that of its `_method` field. Pages of tests
and manuals count only inside a `templates` folder. Tried on healthchecks/healthchecks.
"""

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.kit.forms import add_requests, is_of_site
from ix_hooks.graph.frameworks.routing.base import WebFramework
from ix_hooks.graph.languages.html.reader import TEMPLATE_TAG


class HtmlRequests(WebFramework):
    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if is_of_site(path):
            add_requests(self, facts, source.decode("utf-8", "replace"), TEMPLATE_TAG)
