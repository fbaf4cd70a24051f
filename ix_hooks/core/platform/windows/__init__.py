"""What Windows does otherwise. Only the modules of `core.platform` import this, and only there.

- Paths may have any case, either slash, or Git Bash's form `/c/shop`. Git Bash's mounts, such as `/tmp`, are
  not translated. Case-sensitive folders are treated as ordinary ones, and junctions are skipped.
- An edit that keeps a file's size and modification time needs `ix-hooks map --full`.
- `purge` fails on a file that stays open, and names it. Background work may end with the host.
- An argument for a `.cmd` program, such as npm's `ix`, cannot hold a line break.

`scripts/test --wine` tests this under Wine, where the graph equalled Linux's on three applications. Wine is
not Windows, and has no git. So `ix-verify` and `ix-dependents` are untested, as are the hosts, the MCP
server, Git Bash, PowerShell 5.1, network drives, long paths, virus scanners, speed and WSL. The reading of
PowerShell commands was tested with PowerShell 7 on Linux.
"""
