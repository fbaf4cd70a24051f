"""The forms of Vue, Svelte and Astro components, and their links to `/api/`, which lead to routes.

The path must be written out, or bound to one string. One in a variable or a condition is not resolved, and
neither are links to pages. Tried on johanohly/AirTrail.
"""

import re

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.kit import forms
from ix_hooks.graph.frameworks.routing.base import WebFramework

_MAY_REQUEST = re.compile(rb"""(?:action|href|src)=\{?["'`]{1,2}/""")
# What is no markup, and what markup computes.
_CODE = re.compile(
    r"\A---.*?\n---|<script\b.*?(?:</script>|\Z)|<style\b.*?(?:</style>|\Z)"
    r"|(?<=[=/])\$?\{[^{}]*+\}|(?<==)\{(?:[^{}]|\{[^{}]*+\})*+\}",
    re.DOTALL,
)
# An attribute that is bound to one string, as in action={`/a/${b}`} and :action="`/a/${b}`".
_BOUND = re.compile(r"""(?:(?<=\s):)?\b(\w+)=[{"]([`'"])(/[^`'"\n]*+)\2[}"]""")


class ComponentForms(WebFramework):
    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if not _MAY_REQUEST.search(source):
            return
        text = _BOUND.sub(r'\1="\3"', source.decode())
        masked = forms.mask(text, _CODE)
        component = next((each.key for each in facts.definitions if each.kind == "class"), "")
        for method, start, end in forms.links_in(text, masked):
            url = text[start:end]
            # A link to a page is left out, or a change to any page would reach every menu.
            is_page = method == "GET" and not url.startswith("/api/")
            # SvelteKit's named actions are found by their names.
            if not is_page and "?/" not in url and (parts := forms.url_in(url, masked[start:end])):
                self.add_request(facts, text.count("\n", 0, start) + 1, component, method, parts)
