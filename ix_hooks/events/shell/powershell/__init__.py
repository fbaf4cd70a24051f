"""Reads a PowerShell line as the POSIX commands that would do the same, so that one judge serves both.

`gci src -r -Filter *.py | sls cart_total` is read as `find src -name *.py | grep -E -i -n -e cart_total`.
`syntax` parses, `cmdlets` and `native` give one command's twin, and `reading` follows the line.

An unknown command, method or script counts as one that may write. A lesson keeps the spelling of the shell
that taught it, and a command that is suggested has `;` and `pushd` for `&&` and `cd`.
"""
