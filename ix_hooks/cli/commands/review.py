"""`ix-hooks review`."""

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.records import review as records
from ix_hooks.api.review.report import review
from ix_hooks.cli.inputs import here, limit_option
from ix_hooks.cli.render import rendered
from ix_hooks.cli.render.review.annotations import annotations
from ix_hooks.cli.render.review.markdown import markdown
from ix_hooks.cli.render.review.sarif import sarif
from ix_hooks.cli.render.review.terminal import print_review

LIMIT = 15
_DOCUMENTS = {"markdown": markdown, "sarif": sarif, "github": annotations}


@click.command("review")
@click.option(
    "--base", metavar="REV", help="Compare with the merge base with REV.  [default: the main branch]"
)
@click.option(
    "--tracked", is_flag=True, help="Leave out the files that git does not track, as a commit does."
)
@limit_option(LIMIT, "rows in a list, in text and Markdown", least=1)
@click.option(
    "--write",
    type=(click.Choice(tuple(_DOCUMENTS), case_sensitive=False), str),
    metavar="FORMAT FILE",
    multiple=True,
    help="Also write markdown, sarif or github to a file. May be repeated.",
)
@rendered(text=print_review, llm=records.review, documents=_DOCUMENTS, fails=lambda answer: answer["results"])
def review_command(base: str | None, tracked: bool, limit: int, write: list[tuple[str, str]]) -> Answer:
    """Review a branch with its uncommitted work: what it changes, breaks and leaves untested.

    It exits 1 if anything is certainly broken, or if it cannot review at all. Warnings and all the rest leave
    the exit status alone. With --tracked, new code that needs an untracked file is a break.

    The main branch is the remote's default, or else the first of main, master, trunk, develop, development
    and default, here or at origin or upstream. On it, the base is the latest commit that was pushed, or HEAD
    without a remote. A merge that is under way counts as committed. A REV that shares no history with HEAD is
    itself the base, with a notice. A shallow clone without the merge base, or no main branch, gives the error
    unknown_base, which says what to fetch.

    \b
    markdown  A pull request's comment. It begins with <!-- ix-hooks review -->
              and is cut to 60,000 bytes
    sarif     SARIF 2.1.0 for code scanning, with each finding's kind as its rule
    github    GitHub Actions' annotations

    Comments, blank lines, layout and the order of definitions are no change, and tests are not listed. A
    template, a style sheet, a generated file, or a program that changed only outside its definitions is one
    row of kind file. A route is listed when its declaration or its handler changed, but not when only a
    prefix did. A removed route is shown without its prefixes.

    JSON keys:

    \b
      base, against   The commit, and what it is the merge base with
      files           The number of changed files
      changed         Definitions and routes, riskiest first
      results, warnings, unchecked
                      As verify gives them
      untested        Added or changed functions, classes and routes that no
                      test reaches. complete is false if one may
      unused          New definitions with no use, guess or mention, not even
                      in a test, and that no framework or library may call
      usuallyChanged  At most three unchanged files: path, with (a changed
                      file), commits (how many of its latest were read), and
                      together (how many of those changed both)
      tests, command  The tests that changed, and the nearest for each change.
                      Beyond ten tests the command runs whole files

    A row of changed has name, qualifiedName, kind, path, line, change (added, changed, moved or removed),
    riskLevel as in impact, dependents, complete and mentions. A route adds method, route and handler; what
    came from another file, from; and a member that came or went with its type, partOf. What was removed and
    is still used is at least high, and its line is the base's.
    """
    workspace = here()
    answer = review(workspace, base, tracked)
    answer.aside["limit"] = limit
    for style, file in write:
        workspace.save(file, [f"{_DOCUMENTS[style](answer)}\n".encode()])
    return answer
