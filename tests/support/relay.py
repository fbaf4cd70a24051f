"""A strict stand-in for a relay, on loopback. A test holds it to a session recorded from the real one."""

import json
import re
import time
from urllib.parse import parse_qsl, urlsplit

from ix_hooks.lessons.lesson import OUTCOMES
from ix_hooks.lessons.relay import events, mode, publishing
from ix_hooks.lessons.relay.keys import Key, is_signed
from tests.support.endpoints import ScriptedHandler
from tests.support.loopback import Loopback
from tests.support.sandbox import CAPTURES
from tests.support.transcripts import NO_YAML

FIELDS = (
    "v",
    "id",
    "pubkey",
    "operator_pubkey",
    "created_at",
    "kind",
    "payload",
    "tags",
    "visibility",
    "sig",
)


def recording():
    """With the two long texts that the file leaves out."""
    text = (CAPTURES / "relay-traffic.jsonl").read_text()
    text = re.sub(r"<trimmed: [^>]* repeated (\d+) times[^>]*>", lambda found: "x" * int(found[1]), text)
    return [json.loads(line) for line in text.split("\n") if line]


def publish(identity):
    """One lesson of the repository `/r`, from inside the test's process."""
    relay = mode.relay_url()
    (lesson,) = publishing.chosen("/r", [identity])
    return publishing.deliver(relay, [publishing.draft(relay, lesson)])[0]


class Relay(Loopback):
    """`script` holds what to do first, as in `endpoints.Server`; None is to answer as usual, and "lose" is to
    do the work and then hang up."""

    def __init__(self, tls=None):
        self.events, self.identities, self.requests, self.script = {}, {}, [], []
        super().__init__(_RelayHandler)
        self.port = self.server_port
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.start()

    def payloads(self, kind="experience"):
        return [event["payload"] for event in self.events.values() if event["payload"]["type"] == kind]

    def answer(self, method, path, body):
        route, query = urlsplit(path).path, dict(parse_qsl(urlsplit(path).query))
        if method == "POST" and re.fullmatch(
            r"/api/v1/(events|pulse/outcome|experiences/\w+/relations)", route
        ):
            try:
                return self.post(json.loads(body)["event"])
            except (ValueError, KeyError):
                return 400, {"error": "malformed_event"}
        if route == "/api/v1/events":
            return 200, {"events": self._listed(query), "next_cursor": None}
        if route.startswith("/api/v1/identities/"):
            known = self.identities.get(route.rpartition("/")[2])
            return (200, known) if known else (404, {"error": "not_found"})
        return 404, "404 Not Found"

    def _listed(self, query):
        since, until = query.get("since", "0"), query.get("until", str(2**53))
        found = [
            event
            for event in reversed(self.events.values())
            if (since + until).isdigit() and int(since) <= event["created_at"] <= int(until)
            if all(query.get(name, event[name]) == event[name] for name in ("kind", "pubkey"))
        ]
        return sorted(found, key=lambda e: -e["created_at"])[: max(1, min(500, int(query.get("limit", 50))))]

    def post(self, event):
        if set(FIELDS) - event.keys() or event["v"] != 1:
            return 400, {"error": "malformed_event"}
        if len(events.canonical(event["payload"]).encode()) > 65536:
            return 413, {"error": "payload_too_large"}
        identity = events.id_of(event)
        if identity != event["id"] or not is_signed(event["pubkey"], event["sig"], bytes.fromhex(identity)):
            return 401, {"error": "signature_invalid"}
        is_broadcast = event["kind"] == "intent.broadcast"
        if refusal := self._check_broadcast(event) if is_broadcast else self._apply_identity(event):
            return refusal[0], dict(zip(("error", "field"), refusal[1:], strict=False))
        self.events.setdefault(identity, {name: event[name] for name in FIELDS})
        receipt = {"event_id": identity, "merkle_proof": identity, "received_at": int(time.time())}
        return 200, {"accepted": True, **receipt}

    def _check_broadcast(self, event):
        agent, payload = self.identities.get(event["pubkey"], {}), event["payload"]
        if agent.get("kind") != "agent":
            return 401, "unknown_agent"
        if agent["operator_pubkey"] != event["operator_pubkey"]:
            return 403, "not_delegated"
        if agent["revoked"] or event["created_at"] > agent["expires_at"]:
            return 403, "delegation_revoked" if agent["revoked"] else "delegation_expired"
        if payload["type"] != "experience":
            return None
        for name in ("what", "tried", "learned", "outcome"):
            value = payload["data"].get(name)
            if not (value in OUTCOMES if name == "outcome" else value and isinstance(value, str)):
                return 400, "invalid_experience", f"data.{name}"
        if not isinstance(payload.get("reasoning_trace", {}).get("steps", []), list):
            return 400, "invalid_trace_structure", "reasoning_trace.steps"
        return None

    def _apply_identity(self, event):
        kind, key, data = event["kind"], event["pubkey"], event["payload"]["data"]
        if kind == "identity.register" and data["pubkey"] != key:
            return 400, "pubkey_mismatch", "payload.data.pubkey"
        if kind == "identity.delegate" and "expires_at" not in data:
            return 400, "invalid_payload", "payload"
        if event["id"] in self.events or not kind.startswith("identity."):
            return None
        self.identities.setdefault(key, {"pubkey": key, "kind": "operator", "revoked": False})
        if kind == "identity.delegate":
            agent = {
                "pubkey": data["agent_pubkey"],
                "kind": "agent",
                "operator_pubkey": key,
                "revoked": False,
            }
            agent |= {name: data[name] for name in ("expires_at", "agent_id") if name in data}
            self.identities[agent["pubkey"]] = agent | {"delegated_at": event["created_at"]}
        elif kind == "identity.revoke":
            self.identities[data["agent_pubkey"]]["revoked"] = True
        return None


class _RelayHandler(ScriptedHandler):
    def do_GET(self):
        relay, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        relay.requests.append((self.command, self.path, self.headers["Host"], body))
        step = relay.script.pop(0) if relay.script else None
        try:
            if step not in (None, "lose"):
                return self._scripted(step)
            if body and self.headers["Content-Type"] != "application/json":
                return self.reply(400, b'{"error": "malformed_event"}')
            status, reply = relay.answer(self.command, self.path, body)
            text = reply if isinstance(reply, str) else json.dumps(reply)
            return None if step else self.reply(status, text.encode())
        except ConnectionError:
            return None

    do_POST = do_GET


class Stranger:
    """Another user of the relay."""

    def __init__(self, relay, number, expires=4102444800):
        self.relay, self._clock = relay, int(time.time()) - 10_000
        self.operator, self.agent = (Key(bytes([number, role]) * 16) for role in (0, 1))
        self.key = self.operator.public
        self.delegate(self.agent.public, expires)

    def post(self, key, kind, payload, moment=0):
        self._clock += 1
        event = events.signed(key, self.key, kind, payload, moment=moment or self._clock)
        assert self.relay.post(event)[0] == 200
        return event["id"]

    def delegate(self, agent, expires=4102444800):
        data = {"agent_pubkey": agent, "expires_at": expires}
        self.post(self.operator, events.DELEGATE, {"type": "delegation", "data": data})

    def revoke(self, agent):
        self.post(self.operator, events.REVOKE, {"type": "revocation", "data": {"agent_pubkey": agent}})

    def publish(self, learned="pip install pyyaml", moment=0, supersedes=None, **data):
        data = {"what": NO_YAML, "tried": learned, "learned": learned, "outcome": "succeeded"} | data
        payload = {"type": "experience", "data": data} | ({"supersedes": supersedes} if supersedes else {})
        return self.post(self.agent, events.BROADCAST, payload, moment)
