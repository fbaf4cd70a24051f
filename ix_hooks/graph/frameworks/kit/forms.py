"""Finds the requests that markup makes: its forms, its links and htmx's attributes.

Any template language can use it. It gives a pattern for its own tags, and what those print is unknown.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.kit.texts import UNKNOWN, Text
from ix_hooks.graph.frameworks.routing.base import WebFramework
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.crossfile import tags

_MAY_REQUEST = re.compile(r"(?i)href|action|hx-|src")
_HTMX = re.compile(r"(?:data-)?hx-(get|post|put|patch|delete)")
_LOADERS = {"a": "href", "area": "href", "iframe": "src", "turbo-frame": "src"}
_FORM_END = re.compile(r"(?i)</form|\Z")
# Browsers send only GET and POST, so frameworks take the true method from a hidden field.
_OVERRIDE = re.compile(r"""(?:name=["']_method["'][^<>]*?value=|@method\(|method_field\()["'](\w+)""")
_DOCUMENTATION = re.compile(r"(?:^|/)(?:docs?|website)/")
_NAMES_BASE = re.compile(r"(?i)root|base|prefix|context|site|host|(?:external|public|app|sub)_?url")


class Link(NamedTuple):
    """An attribute that holds the URL of a request."""

    method: str  # empty if it is unknown
    start: int  # of its value in the text
    end: int


def is_of_site(path: str) -> bool:
    """Tell the project's pages from a test's samples and the manual's pages, which belong to another site."""
    return "templates/" in path or not (layout.is_test(path) or _DOCUMENTATION.search(path))


def mask(text: str, template_tag: re.Pattern[str]) -> str:
    """Put unknown characters in the place of a template's tags, so that all else keeps its offset."""
    return template_tag.sub(lambda tag: UNKNOWN * len(tag[0]), text)


def links_in(text: str, masked: str) -> Iterator[Link]:
    form_method = "GET"
    for tag in tags.TAG.finditer(masked):
        name = (tag["name"] or "").lower()
        if name != "form" and not (name and _MAY_REQUEST.search(tag["attributes"])):
            continue
        attributes = tags.attributes(tag, fold_case=True)
        if name == "form":
            end = _FORM_END.search(masked, tag.end())
            override = end and _OVERRIDE.search(text, tag.end(), end.start())
            form_method = override[1] if override else _given(attributes, "GET", "method")
        methods = {
            "formaction": _given(attributes, form_method, "formmethod"),
            _LOADERS.get(name): _given(attributes, "GET", "data-method", "data-turbo-method"),
        }
        if name == "form":
            methods["action"] = form_method
        for attribute, (value, start) in attributes.items():
            htmx = _HTMX.fullmatch(attribute)
            method = htmx[1] if htmx else methods.get(attribute)
            if method is not None:
                yield Link(method.upper() if method.isalpha() else "", start, start + len(value))


def _given(attributes: tags.Attributes, default: str, *names: str) -> str:
    return next((attributes[name][0] for name in names if name in attributes), default)


def add_requests(
    framework: WebFramework, facts: Facts, text: str, template_tag: re.Pattern[str], owner: str = ""
) -> list[Link]:
    """Make each link that spells out a path a caller of its route.

    All the links are returned, so that a template's own tag for a named route can take `method_at` its place.
    """
    masked = mask(text, template_tag)
    links = list(links_in(text, masked))
    number, counted = 1, 0
    for _, start, end in sorted(links, key=lambda link: link.start):
        number, counted = number + text.count("\n", counted, start), start
        if url := url_in(text[start:end], masked[start:end]):
            framework.add_request(facts, number, owner, method_at(links, start), url)
    return links


def method_at(links: list[Link], offset: int) -> str:
    """Give the method of the link whose URL is being written at an offset, or nothing."""
    return next((link.method for link in links if link.start <= offset < link.end), "")


def url_in(written: str, masked: str) -> Text:
    """Read a path from the root of the site. A relative one depends on the page's own address."""
    path = masked.lstrip(UNKNOWN)
    base = written[: len(masked) - len(path)]
    if not path.startswith("/") or path.startswith("//") or (base and not _NAMES_BASE.search(base)):
        return ()
    parts = re.split(f"({UNKNOWN})+", masked)
    return tuple(None if part == UNKNOWN else part for part in parts if part)
