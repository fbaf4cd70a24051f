"""Errors that come from outside the project's source, and what can cure each.

Such an error often goes away by itself, or by the user's hand. So a step is its fix only if it bears on it.
"""

import re
from typing import NamedTuple


class Trouble(NamedTuple):
    """Patterns, in any case: of the error's line, of a command that can cure it, and of an edit that can."""

    error: str
    command: str
    edit: str = ""
    has_address: bool = False  # another host or port can cure it
    is_of_service: bool = False  # starting a program can


_ADDRESS = re.compile(
    r"(?i)[\w.-]*(?:(?<![a-z])port|(?-i:Port)|host|url|uri|dsn|addr|proxy|endpoint|registry|socket)s?"
    r"(?:name|ess)?[\"']?(?: ?: \w+)?\]? *(?:[:=]|,(?= *[\"'\d])) *[^\s,]+|\w+://[^\s\"']+|"
    r"localhost|\b\d+(?:\.\d+){3}\b|:\d{2,5}\b|listen\( *\d+"
)
_ELSEWHERE = (
    r"host|(?<![a-z])port|url\b|dsn|addr|proxy|registry|mirror|offline|://|:\d{2,5}\b| -[ph] ?\d|"
    r"sqlite|mock|use-context|context use"
)
_STARTS = (
    r"\b(?:up|(?:re)?start|serve|server|runserver|dev|daemon|launchctl|port-forward|tunnel|"
    r"(?:docker|podman) run|ssh .*-\w*L|open -a|mongod|mysqld|dockerd|postgres|[gu]\w?[nv]icorn|"
    r"(?:(?:make|just|task|run) \S*|\S*/\w*)(?:db|database|services?|redis|infra))(?![a-z])|"
    r"[_-](?:up|start)\b|\bstart_"
)
_STOPS = r"\b(?:p?kill(?:all)?|fuser|stop|down|restart)\b"
_DOES_WITHOUT = r"mock|stub|fake|\bpatch\b|monkeypatch|sqlite"
_WAITS = r"retr(?:y|ies)|backoff|sleep|throttl|concurren|rate.?limit"
_TROUBLES = (
    Trouble(
        r"address (?:is )?already in use|eaddrinuse|port .{0,20}already (?:allocated|in use)",
        rf"{_STOPS}|docker rm|{_ELSEWHERE}",
        r"reuse_?addr",
        has_address=True,
    ),
    Trouble(
        r"could(?: not|n't) (?:resolve|translate) (?:host|proxy)|name or service not known|name resolution|"
        r"\benotfound|eai_again|getaddrinfo|no such host|unknownhost|nodename nor|dns (?:error|lookup)|"
        r"network is (?:unreachable|down)|no route to host|e(?:net|host)unreach",
        rf"{_ELSEWHERE}|vpn|wg-quick|tailscale|compose",
        _DOES_WITHOUT,
        has_address=True,
    ),
    Trouble(
        r"connection ?(?:refused|reset|timed out|aborted|error)|econn(?:refused|reset)|etimedout|"
        r"(?:cannot|can't|could not|couldn't|failed to|unable to|error \d+) connect|can't reach|"
        r"socket hang up|(?:i/o|handshake|connect|read) ?time(?:d )?out|daemon running|fetch failed|"
        r"connection to .{0,80} failed|actively refused|server has gone away|connectexception",
        rf"{_STARTS}|{_ELSEWHERE}",
        _DOES_WITHOUT,
        has_address=True,
        is_of_service=True,
    ),
    Trouble(
        r"rate.?limit|too ?many ?requests|quota|throttl|(?:http|status|error|code)\D{0,12}429\b",
        rf"token|log ?in|{_ELSEWHERE}|{_WAITS}",
        rf"{_WAITS}|{_DOES_WITHOUT}",
    ),
    Trouble(
        r"(?:http|status|error|code|response|returned)\D{0,12}(?<!\d)5(?:0[0234]|2\d)\b|bad gateway|"
        r"service (?:temporarily )?unavailable|gateway time-?out|internal server error|overloaded",
        rf"{_STARTS}|{_ELSEWHERE}",
        rf"{_WAITS}|{_DOES_WITHOUT}",
        has_address=True,
    ),
    Trouble(
        r"(?:is|table|database) locked|(?:get|acquire|obtain|acquiring|waiting (?:for|to)) .{0,30}\block|"
        r"\.lock'?: file exists|lock (?:is )?held|locked by|lock wait|sqlite_busy|resource busy|"
        r"another (?:\w+ )?(?:process|instance)",
        rf"{_STOPS}|\b(?:un)?lock|\.pid\b|-wal\b|-journal\b",
        r"\block|timeout|close\(|commit\(|\bwal\b",
    ),
    Trouble(
        r"(?:token|session|credentials?|login|ticket|password).{0,40}expired|expired ?(?:token|credential)|"
        r"unauthori[sz]ed|unauthenticated|authentication (?:failed|required)|not (?:logged|signed) in|"
        r"(?:log|sign) ?in again|re-?authenticat|\(publickey|(?:bad|locate|invalid) credentials|"
        r"invalid.{0,3}api.?key|\be401\b|(?:http|status|error|code)\D{0,12}401\b",
        r"log ?in|auth|sso|token|credential|kinit|ssh-add|profile|key|secret|password|set-url|\.env",
        r"auth|token|credential|api.?key|password|login",
    ),
    Trouble(
        r"no space left|enospc(?!.*watch)|disk (?:is )?full|not enough (?:disk )?space",
        r"\brm\b|prune|clean|purge|-delete|tmpdir|cache|truncate",
    ),
)
# An error in code, which may quote a name such as `RateLimiter`.
_OF_CODE = re.compile(
    r"(?i)(?:Name|Import|Attribute|Reference|Syntax|Key)Error|no module named|undefined|"
    r"is not (?:defined|a func)|cannot find (?:name|module|symbol|package)|\berror(?: TS|\[E)\d"
)
# What the project's own server answers is up to its code.
_OWN_ANSWER = re.compile(r"(?i)\b(?:500|401)\b|internal server error|unauthori[sz]ed")
_OWN_SERVER = re.compile(r"localhost|127\.0\.0\.1|testserver|AssertionError")


def trouble_of(line: str, setting: str) -> Trouble | None:
    """Return the kind of an error's line, if it is from outside. `setting` is its command and output."""
    if _OF_CODE.search(line):
        return None
    if _OWN_ANSWER.search(line) and _OWN_SERVER.search(setting):
        return None
    return next((trouble for trouble in _TROUBLES if re.search(trouble.error, line, re.IGNORECASE)), None)


def command_cures(trouble: Trouble, text: str) -> bool:
    return bool(re.search(trouble.command, text, re.IGNORECASE))


def edit_cures(trouble: Trouble, added: str) -> bool:
    return bool(trouble.edit and re.search(trouble.edit, added, re.IGNORECASE))


def changes_address(line: str, removed: str, added: str) -> bool:
    """Say whether an edit changes a host or a port: by its form, or as the one that the error names."""
    if set(_ADDRESS.findall(removed)) != set(_ADDRESS.findall(added)):
        return True
    places = r"\b\d{4,5}\b|\b[a-z][\w-]*(?:\.[\w-]+)+"
    gone = set(re.findall(places, removed)) - set(re.findall(places, added))
    return not gone.isdisjoint(re.findall(places, line.partition(": ")[2]))
