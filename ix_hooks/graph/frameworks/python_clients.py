"""The requests that Python's tests make by URL: with a test client, requests, httpx or a helper.

A test's own helper gives a likely edge, if it is named after a method or is given one. Requests from code
that is no test are not resolved.

Tried on the applications that `flask.py` and `fastapi.py` name.
"""

import re

from tree_sitter import Node

from ix_hooks.graph.facts import Facts
from ix_hooks.graph.frameworks.kit.calls import Call, call_at
from ix_hooks.graph.frameworks.kit.reading import Reading
from ix_hooks.graph.frameworks.routing.base import WebFramework
from ix_hooks.graph.languages.syntax import line, text

_REQUEST = re.compile(rb"\.(get|post|put|patch|delete|head|options|open|request|stream|websocket_connect)\(")
_CLIENT = re.compile(
    r"(?i)(?:client(?:_\w+|\d)?|\bapp|testapp|\bac|\bc|\bapi|\bhttp|\bhttpx|\brequests)(?:\(.*\))?$"
)
_FROM_CLIENT = re.compile(r"(?i)client|login")
# A test's own helper, which is known by its name: `post_json("/a")`, or `send_request("POST", "a")`.
_VERBS = "get|post|put|patch|delete"
_NAMED_BY_VERB = re.compile(
    rf"""\b(_?(?:api_|do_|auth\w*_)?(?:{_VERBS})(?:_json|_api|_request|_page)?)\(\s*f?["']/""".encode()
)
_TAKES_PATH = re.compile(rb"""\(\s*+f?["']/""")
_SENDER = re.compile(rb"(request|api|call|send|fetch)\(")
_GIVEN_VERB = re.compile(r"(?:[a-z_]*_)?(?:request|api|call|send|fetch)")
_VERB = re.compile(rf"(?i)(?:\w+\.)?[\"']?({_VERBS})[\"']?")
_NO_HELPER = re.compile(r"(?i)mock|fake|stub|assert|expect|build|make|create|factory")


class PythonClients(WebFramework):
    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = Reading(path, facts)
        for call in reading.calls(_REQUEST):
            if not _is_client(reading, call):
                continue
            method, given = call.name, call.argument(0, "url", "path")
            if call.name in ("request", "stream"):
                method, given = reading.literal(call.argument(0, "method")) or "", call.argument(1, "url")
            elif call.name == "open":
                method = reading.literal(call.keywords.get("method")) or "GET"
            url = reading.text(given)
            if given and any(isinstance(part, tuple) or "/" in (part or "") for part in url):
                method = method.removesuffix("_connect")
                self.add_request(facts, line(call.name_node), reading.owner(call.node), method, url)
        for call in reading.calls(_NAMED_BY_VERB) if _TAKES_PATH.search(source) else ():
            if text(call.receiver) in ("", "self"):
                self._by_helper(reading, call, re.findall(_VERBS, call.name)[-1], call.args[0])
        for call in reading.calls(_SENDER):
            if not _GIVEN_VERB.fullmatch(call.name):
                continue
            verb = _VERB.fullmatch(text(call.argument(0, "method")))
            given = call.argument(1, "url", "path", "endpoint")
            if verb and given and text(call.receiver) in ("", "self") and not _NO_HELPER.search(call.name):
                self._by_helper(reading, call, verb[1], given)

    def _by_helper(self, reading: Reading, call: Call, method: str, given: Node) -> None:
        """Add a request whose base is unknown, since the helper may put one before the URL."""
        url = (None, *reading.text(given))
        self.add_request(reading.facts, line(call.name_node), reading.owner(call.node), method, url)


def _is_client(reading: Reading, call: Call) -> bool:
    if call.receiver is None:
        return False
    if _CLIENT.search(text(call.receiver)):
        return True
    made = call_at(reading.assigned(call.receiver))
    return made is not None and bool(_FROM_CLIENT.search(made.name))
