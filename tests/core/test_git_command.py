"""Our git commands do not depend on the user's habits."""

from ix_hooks.core import git


def test_untracked_files_are_searched_where_submodules_are_recursed_into(repo):
    repo.git("config", "submodule.recurse", "true")
    repo.write({"new.py": "walrus = 1"})
    assert git.run(git.command(str(repo.path), "grep", "--untracked", "-l", "walrus")) == b"new.py\n"
