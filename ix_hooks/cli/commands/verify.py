"""`ix-hooks verify`."""

import click

from ix_hooks.api.answers import Row
from ix_hooks.api.queries import verification
from ix_hooks.api.records import navigation as records
from ix_hooks.api.records.review import real_gaps
from ix_hooks.cli.inputs import here
from ix_hooks.cli.render import rendered, say
from ix_hooks.cli.render.findings import print_findings
from ix_hooks.core.text import count


def _print(answer: Row) -> None:
    print_findings(answer)
    rows = answer["results"]
    broken = f"{count(len(rows), 'site')} broken since {answer['base']}"
    if real_gaps(answer):
        say(f"Incomplete: {broken} in what could be compared.")
    elif rows:
        say(f"{broken}.")
    else:
        say(f"No broken site found since {answer['base']}.")


@click.command("verify")
@click.option("--base", metavar="REV", help="The commit to compare with.  [default: HEAD]")
@rendered(text=_print, llm=records.verify, fails=lambda answer: answer["results"])
def verify_command(base: str | None) -> Row:
    """List what your changes broke, and what they probably left undone.

    It compares the work tree, untracked files included, with the very commit REV. What was already wrong
    there is left out. During a merge or rebase it looks only for conflict markers, unless --base is given.

    It exits 1 if there is a break, so it can serve as a pre-commit hook or a CI step. A break is certain, and
    has one of these kinds:

    \b
      syntax     A file that parsed, or is new, and does not parse
      conflict   A leftover conflict marker
      removed    A use of what was removed, renamed or moved
      signature  A call, literal or tag that no longer fits
      interface  A type that lacks what its interface or base requires
      undefined  New code that uses what is not there
      arguments  New code that passes the wrong arguments

    A warning is only probable, and leaves the exit status alone. There are three at most, each at the place
    that still needs the edit:

    \b
      leftover    A use of a name, route, template, key or variable that
                  is gone
      same-edit   A sibling or a copy that lacks an edit made elsewhere
      superseded  A definition that was copied away, or lost its last use

    What cannot be compared is listed as Not checked, and the last line then begins with Incomplete. That does
    not change the exit status. It covers a changed program that is in another language, is unreadable, is
    left out of the graph or does not parse; a file that names something changed and does not parse; up to 20
    files that mention what was removed or changed its required parameters; a changed submodule; the source
    outside a sparse checkout; and the whole tree (.) during a merge or before the first commit. Any other
    changed file, such as a document, is unchecked without making the answer incomplete.

    No value's type is checked. Nothing is reported where the receiver's type is unknown, a decorator may
    change the callee, a dependency may provide the name, or the code expects the failure. Submodules and
    build configuration are not compared. Vue, Svelte and Astro count as the language of their scripts, and
    conflict markers are found in any text file.

    Two false breaks are known: a Java package that moved into a dependency, and the first use of a TypeScript
    global that only a dependency declares.

    JSON keys: base, results (path, line, problem, snippet, kind) sorted by path and line, warnings in the
    same form, and unchecked (path, reason). An unknown revision exits 1 with the error unknown_base. So does
    a repository that git calls unsafe, with unchecked added.
    """
    return verification.verify(here(), base)
