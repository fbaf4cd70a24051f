"""What to suggest for a name that is not there: the line that imports it, or names near it."""

import posixpath
import re
from collections import Counter

from ix_hooks.graph.facts import unpack_table
from ix_hooks.graph.languages.java import jdk, table
from ix_hooks.graph.languages.java.checking.generators import grep
from ix_hooks.graph.languages.java.checking.wants import METHOD, TYPE, Want
from ix_hooks.graph.languages.java.linking.rules import JavaResolver
from ix_hooks.graph.languages.java.linking.types import in_library
from ix_hooks.graph.link.values import Instance
from ix_hooks.graph.verify.world import World


def import_line(world: World, want: Want, own_classes: list[str]) -> str:
    """Suggest how to import a bare name: as other files do, or else from the project or the JDK."""
    static = "" if want.kinds == (TYPE,) else "(static +)?" if TYPE in want.kinds else "static +"
    lines = grep(world.root, "-h", "-o", "-E", "-e", rf"^import +{static}[[:alnum:]_.]+\.{want.name};")
    usual = [" ".join(line.split()) for line, _ in Counter(sorted(lines)).most_common(1)]
    if TYPE in want.kinds:
        usual += [f"import {full};" for full in (*own_classes, *jdk.named(want.name))]
    if usual:
        return f"add `{usual[0]}`"
    if want.name == "log" and grep(world.root, "-l", "-F", "-e", "@Slf4j"):
        return "add `@Slf4j` to the class"
    return ""


def classes_of(world: World, package: str) -> set[str]:
    files = world.providers(table.PACKAGE + package)
    return {posixpath.basename(path).removesuffix(".java") for path in files}


def members_of(world: World, resolver: JavaResolver, owner: Instance, kinds: tuple[str, ...]) -> set[str]:
    """Collect a class's methods, or its fields and member types, with those that it inherits."""
    names: set[str] = set()
    for kin in resolver.ancestors(owner).values():
        if not isinstance(kin, Instance):
            continue
        if METHOD in kinds:
            names.update(resolver.listed(kin.path, table.method_names_key(kin.key)))
        if kinds != (METHOD,) and not in_library(kin.path):
            member = re.compile(rf"{re.escape(kin.key)}\.(\w+)=?")
            keys = unpack_table(world.table(kin.path)).names
            names.update(found[1] for found in map(member.fullmatch, keys) if found)
    return names - {table.CONSTRUCTOR}
