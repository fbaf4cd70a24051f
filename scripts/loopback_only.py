"""Runs a command where the only network is loopback: python3 scripts/loopback_only.py COMMAND...

That takes Linux's network namespaces. Elsewhere the command is refused.
"""

import fcntl
import os
import socket
import struct
import sys

_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1
_INSIDE = "--inside"


def main() -> None:
    if sys.platform != "linux":
        sys.exit("This needs Linux, to keep the programs that it runs off the network.")
    if sys.argv[1] != _INSIDE:
        as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
        os.execvp("unshare", ["unshare", "--net", *as_root, sys.executable, __file__, _INSIDE, *sys.argv[1:]])
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    os.execvp(sys.argv[2], sys.argv[2:])


if __name__ == "__main__":
    main()
