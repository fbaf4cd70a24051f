"""`ix-hooks locate`."""

from typing import Any

import click

from ix_hooks.api.answers import Answer
from ix_hooks.api.queries import navigation
from ix_hooks.api.records import navigation as records
from ix_hooks.cli.inputs import here, target_options
from ix_hooks.cli.render import rendered, say


def _print(answer: Answer) -> None:
    symbol = answer.aside["target"]
    say(f"{symbol.path}:{symbol.line}-{symbol.end}  {symbol.kind} {symbol.qualified}")


@click.command("locate")
@target_options
@rendered(text=_print, llm=records.locate)
def locate_command(**options: Any) -> Answer:
    """Say where TARGET is defined.

    Every command takes a TARGET in these forms. Case matters.

    \b
      name, Class.method, module.name   Also as its language spells it, such
                                        as geo::scale, Job#run or name/2
      PATH, PATH:LINE, PATH:NAME        A unique file name is enough
      a dotted module, an id from JSON
      /parcels/7, "GET /parcels/{id}"   The route's handler, or with
                                        --kind route its declaration

    Among several matches, the one nearest to the current directory wins, with a notice on stderr. If none is
    nearest, they are listed. A misspelt name or path gets suggestions.

    The kinds are file (or module), class, interface, enum, type, function, method, variable, field and route.
    A name means a field only if nothing else has it, or with --kind field; PATH:LINE never does. Definitions
    in markup carry a sign or a prefix, as in .btn, #header, var.region, make:test and $(CC). The plain name
    finds them too, where no program has it.

    JSON keys: resolvedTarget (name, qualifiedName, kind, path, line), lineRange (start, end), container,
    systemPath. In every command, a definition in a generated file also has generated: true, in llm too.
    """
    return navigation.locate(here(), **options)
