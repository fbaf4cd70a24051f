"""Facts about this machine: the user's account, and which file systems are remote."""

import os
import re
import subprocess
import sys

from ix_hooks.core.platform import dirs

_NETWORK_FILE_SYSTEMS = (
    *("nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "webdav", "afs", "9p"),
    *("ceph", "glusterfs", "lustre", "gpfs", "beegfs", "sshfs", "rclone", "s3fs", "gcsfuse"),
)


def account() -> tuple[str, str] | None:
    """Return the user's name and home directory, whatever the environment says."""
    if sys.platform == "win32":
        from ix_hooks.core.platform.windows import api

        return api.account()
    import pwd

    try:
        entry = pwd.getpwuid(os.getuid())
    except KeyError:  # a container's user may have no entry
        return None
    return entry.pw_name, entry.pw_dir


def network_file_system(path: str) -> str:
    """Name the file system that holds a path, such as `nfs4`, if it is a remote one."""
    real = os.path.join(os.path.realpath(path), "")
    if sys.platform == "win32":
        from ix_hooks.core.platform.windows import api

        return "smb" if api.is_remote(os.path.splitdrive(real)[0]) else ""
    holder, kind = "", ""
    for mount_point, mounted in _mounts():
        prefix = os.path.join(mount_point, "")
        if real.startswith(prefix) and len(prefix) >= len(holder):  # a later mount hides an earlier one
            holder, kind = prefix, mounted
    return kind if kind.removeprefix("fuse.") in _NETWORK_FILE_SYSTEMS else ""


def _mounts() -> list[tuple[str, str]]:
    """List each mount point with its type. The list is empty if the system will not say."""
    try:
        if sys.platform == "darwin":
            table = subprocess.run(["/sbin/mount"], capture_output=True, timeout=10).stdout
            return re.findall(r" on (/.*) \((\w+)[^()]*\)$", os.fsdecode(table), re.MULTILINE)
        rows = re.findall(r"^\S* (\S+) (\S+)", dirs.read_text("/proc/self/mounts") or "", re.MULTILINE)
    except (OSError, subprocess.TimeoutExpired):
        return []
    octal = re.compile(r"\\([0-7]{3})")  # how Linux writes a space
    return [(octal.sub(lambda code: chr(int(code[1], 8)), point), kind) for point, kind in rows]
