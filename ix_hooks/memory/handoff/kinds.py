"""The kinds of an exchange's details that the hand-off keeps.

What they mean is in the kind and not in the texts, since `forget --containing` searches those.
"""

BRANCH = "branch"
WORK_TREE = "work tree"  # a checksum of its root, or forgetting the project's name would erase every turn
CONTINUES = "continues"  # the session that this one took up, or was forked from
FILES = "files"
PASSED, FAILED = "passed", "failed"  # the last run of tests: its command, and its summary line if it has one
UNTESTED = "untested"  # the files that were changed after that run
TODOS = "todos"  # changes to the host's list: NEW_LIST, or a box, `#` with the host's number, and any text
LEFT = "left"  # what the reply says is still to do
REMARK = "remark"  # of a turn without a final reply: the last that the agent said, or NOTHING
WORK = frozenset((FILES, TODOS, PASSED, FAILED))  # those that show that work was done

NOTHING = "…"
NEW_LIST, OPEN, DONE, RENAMED = "[*]", "[ ]", "[x]", "[=]"
