"""`ix-hooks export`."""

import sys

import click
import orjson

from ix_hooks.api.queries import index
from ix_hooks.cli.inputs import here
from ix_hooks.cli.render import errors_shown, format_option


@click.command("export")
@format_option("text", "json", "llm")
def export_command(style: str) -> None:
    """Print the whole graph as sorted JSON Lines, whatever the format.

    It has no ids or times, so two graphs can be compared with diff. Each line has a type, and that type's
    keys:

    \b
      edge      file, line and name as written at the site; relation, certain,
                confidence and via as for callers; target_file; target_line,
                the line of the definition's name
      file      file, language, test, generated, skipped, problem
      override  file, line and name of a method; target_file and target_line
                of the one that it overrides
      symbol    file, line, name, qualified, kind, line_start, line_end
    """
    with errors_shown(style):
        rows = index.export(here())
    sys.stdout.buffer.writelines(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
    sys.stdout.flush()
