"""`ix-hooks tests`."""

from typing import Any

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.queries import impact
from ix_hooks.api.records import navigation as records
from ix_hooks.cli.inputs import choice_options, here, limit_option
from ix_hooks.cli.render import rendered, say
from ix_hooks.cli.render.rows import print_tests, print_unseen


def _print(answer: Answer) -> None:
    if not answer.aside["has_subject"]:
        say(f"No definition differs from {answer.aside['base']}.")
    elif not answer["results"]:
        say("No test reaches that through the graph.")
    print_tests(answer["results"])
    if answer["truncated"]:
        say("There are more; raise --limit to see them")
    print_unseen(answer)
    if answer["command"]:  # there is none for a language whose runner is not known
        say(f"Run them from {answer.aside['root']} with:")
        say(answer["command"])


@click.command("tests")
@click.argument("targets", metavar="[TARGET]...", nargs=-1)
@choice_options
@click.option("--base", metavar="REV", help="Take all changes since the merge base with REV.")
@limit_option(impact.LIMIT, "tests to list", least=1)
@rendered(text=_print, llm=records.tests)
def tests_command(**options: Any) -> Answer:
    """List the tests that reach each TARGET, nearest first, and a command that runs them.

    Without a TARGET it takes your uncommitted changes: edited definitions, new files, and the users of what
    was removed. This is a short list to run first, and no substitute for the suite. The graph does not know
    which branch a test takes, and cannot follow a subprocess or a computed URL. If it finds no test, it says
    whether TARGET is reached from something that a framework calls.

    A test that uses TARGET is at distance 1, and one that was itself changed at 0. A caller, a request to a
    route, a rendered template, a fixture or a set-up method adds 1. A guess adds 2.

    The command runs from the project's root. Manifests, lock files and scripts are read to choose it, and
    never run. It lacks whatever your CI prepares, such as a database or a build.

    \b
      Python        pytest, Django's runner or unittest
      JavaScript,   vitest, jest, mocha, ava, jasmine, Playwright, node, bun,
      TypeScript    react-scripts or ng test; these get whole files
      Go, Rust      go test, cargo test
      Java, Kotlin  Maven or Gradle
      PHP           artisan test, Pest or PHPUnit
      Ruby          RSpec, rails test, Minitest or test-unit

    In other languages a test is a whole file, and there is no command.

    JSON keys: results (path, name, line, distance, certain, confidence), command, truncated, and complete and
    mentions as for callers.
    """
    return impact.tests(here(), **options)
