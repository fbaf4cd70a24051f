"""Which URLs and addresses a relay may have.

Every address must be public, unless `IX_RELAY_ALLOW_PRIVATE` is on. Even then, plain HTTP is allowed for
loopback only, and link-local and other reserved addresses are never admitted.
"""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from ix_hooks.core import settings
from ix_hooks.core.errors import IxError
from ix_hooks.core.http import host_of

_PRIVATE = tuple(
    map(ip_network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7"))
)
# Some versions of Python call these global. The last three hold Teredo, 6to4 and examples.
_RESERVED = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20")))
_UNICAST, _NAT64 = ip_network("2000::/3"), ip_network("64:ff9b::/96")
_NEEDS_TLS = ("IX_RELAY_URL must be https", "Plain http is only for loopback, with IX_RELAY_ALLOW_PRIVATE=on")


def checked_url(url: str) -> str:
    """Return the URL in its canonical form, after the checks that need no look-up."""
    try:
        host = host_of(url)
    except IxError as error:
        raise IxError(f"IX_RELAY_URL: {error.message}", error.remedy) from None
    if "?" in url or "#" in url:
        raise IxError("IX_RELAY_URL has a query or a fragment", "Write it as https://host/path")
    parts = urlsplit(url)
    if parts.scheme != "https" and not settings.RELAY_PRIVATE.is_on():
        raise IxError(*_NEEDS_TLS)
    if literal := _literal(host):
        _admit(host, literal, parts.scheme)
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/').removesuffix('/api/v1')}"


def addresses_of(url: str) -> list[str]:
    """Resolve and check the host. Connect to these, since a second look-up could lead elsewhere."""
    parts = urlsplit(checked_url(url))
    host = host_of(url)
    found = socket.getaddrinfo(host, parts.port or 443, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    for address in addresses:
        _admit(host, ip_address(address), parts.scheme)
    return addresses


def _literal(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def _admit(host: str, address: IPv4Address | IPv6Address, scheme: str) -> None:
    kind = _kind(address)
    if kind == "reserved":
        raise IxError(f"the relay {host} is at a reserved address ({address})", "Check IX_RELAY_URL")
    if kind != "public" and not settings.RELAY_PRIVATE.is_on():
        raise IxError(
            f"the relay {host} is at a {kind} address ({address})",
            "If it is your team's own, set IX_RELAY_ALLOW_PRIVATE=on",
        )
    if scheme != "https" and kind != "loopback":
        raise IxError(*_NEEDS_TLS)


def _kind(address: IPv4Address | IPv6Address) -> str:
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped:
            return _kind(address.ipv4_mapped)
        if address in _NAT64:  # how a network with only IPv6 reaches IPv4
            return "public" if _kind(IPv4Address(address.packed[-4:])) == "public" else "reserved"
    if address.is_loopback:
        return "loopback"
    if any(address in network for network in _PRIVATE):
        return "private"
    if address.version == 6 and address not in _UNICAST:
        return "reserved"
    if address.is_multicast or not address.is_global or any(address in network for network in _RESERVED):
        return "reserved"
    return "public"
