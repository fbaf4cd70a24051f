"""Whether one of the project's packages may have a class that no Java source of ours shows.

An annotation processor may write it, or a tool that reads a schema. It may be in another of the JVM's
languages, in a file that is not indexed, or in a dependency that has the same package.
"""

import os
import posixpath
import re
from functools import cached_property

from ix_hooks.core import git
from ix_hooks.graph.facts import Expr, unpack_table
from ix_hooks.graph.languages.java import table
from ix_hooks.graph.verify.checker import found_in
from ix_hooks.graph.verify.world import World

# Written from resources, or named in a way that people avoid.
_GENERATED = (
    r"R|R2|BR|Build(Config|Constants|Info)|Manifest|Messages|Bundle|Glide(App|Options|Requests?)|MyObjectBox"
    r"|Dao(Master|Session)|(Dagger|Modifiable)[A-Z]\w*|.*\$.*|_.*|.*_|.*[a-z].*_.*"
    r"|Immutable(?!(List|Set|Map|BiMap|Multimap|Multiset|Sorted(Map|Set))$)[A-Z]\w*"
    r"|\w+(Binding|(Fragment|Activity|Dialog|Graph)(Args|Directions)|Grpc|OuterClass)"
)
# Comments and strings are matched too, as the empty name, so that nothing inside them is.
_ANNOTATION = r'//.*|/\*[\s\S]*?\*/|"(?:[^"\\\n]|\\.)*"|@([\w.]+)'
_BUILT_IN = (
    "",
    "interface",
    "Deprecated",
    "FunctionalInterface",
    "Override",
    "SafeVarargs",
    "SuppressWarnings",
)
# The annotations of these packages are read at run time, or by tools that write no class for code to use.
_INERT = (
    r"(java|javax|jakarta|lombok|junit|android|androidx\.annotation|edu\.umd|io\.(quarkus|smallrye|swagger)"
    r"|com\.(alibaba|baomidou|fasterxml|google\.(common|errorprone|gson|inject))"
    r"|org\.(apache\.ibatis|aspectj|checkerframework|eclipse\.microprofile|hibernate|jetbrains|jspecify"
    r"|junit|mockito|springframework|testng))\."
)
# What a processor may take off a class's name, for the name of the one that it writes.
_AFFIX = r"^(Abstract|Base|Value|I(?=[A-Z])|_)|(Def|Definition|IF|Interface|Model|Spec)$"
_SCHEMAS = "aidl avdl avpr avsc cup fbs flex g g4 graphql graphqls jflex jj jjt proto thrift wsdl xsd"
_OTHER_SOURCES = "aj clj drl ftl groovy in kt mustache scala stg template tmpl vm xtend"
_DECLARED = r"(?:class|enum|interface|object|protocol|record|trait|type)\s+(\w+)"
_BUILDS = ("pom.xml", "build.xml", ".gradle", ".gradle.kts", ".xjb", "BUILD", "BUILD.bazel")
_DESCRIPTIONS = [
    f"*{stem}*.{end}" for stem in ("api", "swagger", "schema") for end in ("json", "yaml", "yml")
]
# What stands before the package that a build file has classes generated into, and before a class's name.
_TARGET_PACKAGE = (
    r"""(?i:(?<!export-)(?<!import-)package(?:_?name)?|-p)["']?(?:</\w+>\s*<\w+>|\W*(?:set\W+)?)"""
)
_TARGET_CLASS = r"(?i:class_?name)\W*(?:set\W+)?"
# Which mostly describe code that is written by hand, unless the build has a generator.
_DESCRIBING = ("graphql", "graphqls", "json", "yaml", "yml")
_GENERATOR = r"(?i)codegen|generator|2pojo|apollo"
# A project's classes in these packages are stubs or patches of a platform's.
PLATFORMS = ("android.", "androidx.", "java.", "javax.", "sun.")
# Below these, the third word of a package names the project.
_UMBRELLAS = ("com.github", "com.google", "io.github", "org.apache", "org.eclipse", "org.springframework")
# A package is borrowed from a dependency if its root has less than this share of its module's files.
_LEAST_SHARE = 0.15


class Generators:
    def __init__(self, world: World) -> None:
        self._world = world

    def may_supply(self, package: str, name: str) -> bool:
        if re.fullmatch(_GENERATED, name) or self._is_query_type(package, name):
            return True
        files = list(self._world.providers(table.PACKAGE + package))
        if self.is_borrowed(package) or self._is_derived(name, files):
            return True
        unsound = [path for path in self._world.unsound() if path.endswith(".java")]
        if any(name in found_in(_DECLARED, self._world.text(path)) for path in unsound):
            return True
        if any(self._may_make(path, package, name) for path in self._inputs):
            return True
        return self._is_left_out(package, name)

    def may_add_members(self) -> bool:
        """Tell whether the build gives the project's classes members, as AspectJ and Manifold do."""
        return any(path.endswith(".aj") for path in self._inputs) or self._builds_have(r"systems\.manifold")

    def may_replace(self, package: str, name: str) -> bool:
        """Tell whether a schema or another language's source may stand in for a class that is deleted."""
        makers = (path for path in self._inputs if self._may_make(path, package, name))
        return any(name in found_in(r"\w+", self._world.text(path)) for path in makers)

    def _builds_have(self, pattern: str) -> bool:
        return any(
            found_in(pattern, self._world.text(path)) for path in self._inputs if path.endswith(_BUILDS)
        )

    def _is_query_type(self, package: str, name: str) -> bool:
        """Tell whether a class is named as QueryDSL and Ebean name theirs, after an entity of the package."""
        if not re.match(r"Q[A-Z]", name):
            return False
        entity = f"{package}.{name[1:]}".lstrip(".")
        return bool(self._world.providers(entity) or self._world.providers(f"kotlin:{entity}"))

    def is_borrowed(self, package: str) -> bool:
        """Tell whether the project's classes are guests in a package, to patch it or reach what it hides."""
        if f"{package}.".startswith(PLATFORMS):
            return True
        words, files = package.split("."), self._world.providers(table.PACKAGE + package)
        if len(words) < 2 or not files:
            return False
        root = "/".join(words[: 3 if package.startswith(_UMBRELLAS) else 2])
        if f"/{root}/" not in f"/{files[0]}":  # then folders say nothing about packages
            return False
        module = f"/{files[0]}".rpartition("/src/")[0]
        sources = [f"/{p}" for p in self._world.paths if p.endswith(".java") and f"/{p}".startswith(module)]
        return sum(f"/{root}/" in path for path in sources) < _LEAST_SHARE * len(sources)

    def _is_derived(self, name: str, files: list[str]) -> bool:
        """Tell whether a class is named after one that has an annotation which a processor may act on."""
        for path in files:
            signatures = unpack_table(self._world.table(path)).signatures
            classes = [key.rpartition(".")[2] for key, signature in signatures.items() if signature.bases]
            stems = {re.sub(_AFFIX, "", each) for each in classes} - {""}
            is_namesake = any(stem in name for stem in stems)
            if is_namesake and self._has_active_annotation(path):
                return True
        return False

    def _has_active_annotation(self, path: str) -> bool:
        names = unpack_table(self._world.table(path)).names
        for written in found_in(_ANNOTATION, self._world.text(path)):
            if written not in _BUILT_IN and not all(map(self._is_inert, self._origins(names, written))):
                return True
        return False

    def _origins(self, names: dict[str, Expr], written: str) -> list[str]:
        """List the full names that an annotation may have."""
        first = written.partition(".")[0]
        if first[0].islower():
            return [written]
        if imported := names.get(table.imports_key(first, False)):
            return [imported[1]]
        neighbour = ".".join([*(names.get(table.PACKAGE) or ())[1:], first])
        wildcards = (names.get(table.imports_key(table.ON_DEMAND, False)) or ())[1:]
        candidates = [f"{package}.{first}" for package in wildcards]
        own = [full for full in (neighbour, *candidates) if self._world.providers(full)]
        return own or candidates or [neighbour]

    def _is_inert(self, annotation: str) -> bool:
        if self._world.providers(annotation):
            return not self._has_processors
        return bool(re.match(_INERT, annotation))

    @cached_property
    def _has_processors(self) -> bool:
        return bool(grep(self._world.root, "-l", "-F", "-e", "RoundEnvironment"))

    def _is_left_out(self, package: str, name: str) -> bool:
        """Tell whether the class has a file that we do not read, as an ignored one."""
        wanted = f"*{package.replace('.', '/')}/{name}.java"
        files = set(self._listed("--cached", "--others", "--exclude=node_modules", "--", wanted))
        unread = {path for path in files if path not in self._world.paths or not self._world.is_sound(path)}
        return bool(unread and unread.difference(self._listed("--deleted", "--", wanted)))

    def _may_make(self, path: str, package: str, name: str) -> bool:
        """Tell whether a build file, a schema or another language's source may account for a class."""
        ending = path.rpartition(".")[2]
        is_in_package = f"/{posixpath.dirname(path)}".endswith(f"/{package.replace('.', '/')}")
        if ending in _OTHER_SOURCES.split():
            is_named = posixpath.basename(path).startswith(f"{name}.")
            return is_named or (is_in_package and name in found_in(_DECLARED, self._world.text(path)))
        if ending in _DESCRIBING and not self._builds_have(_GENERATOR):
            return False
        text = self._world.text(path)
        whole = rf"(?<![\w.]){re.escape(package)}(?![\w.])"
        if path.endswith(_BUILDS):
            if package and package in text and re.search(_TARGET_PACKAGE + whole, text):
                return True
            return name in text and bool(re.search(rf"{_TARGET_CLASS}{name}\b|\b{name}\.java\b", text))
        if package and package in text and re.search(whole, text):
            return True
        if ending in ("json", "yaml", "yml"):  # which hold prose too
            return name in found_in(r"""(\w+)["']?:""", text)
        return is_in_package or name in found_in(r"\w+", text)

    @cached_property
    def _inputs(self) -> list[str]:
        patterns = [f"*.{ending}" for ending in f"{_SCHEMAS} {_OTHER_SOURCES}".split()]
        patterns += [*(f"*{name}" for name in _BUILDS), *_DESCRIPTIONS]
        return self._listed("--cached", "--others", "--exclude-standard", "--", *patterns)

    def _listed(self, *arguments: str) -> list[str]:
        return git.ls_files(self._world.root, *arguments)


def grep(root: str, *arguments: str) -> list[str]:
    """Search the work tree's Java files, and give git's lines."""
    command = git.command(root, "-c", "core.quotePath=false", "grep", "--untracked", "--no-color", *arguments)
    return os.fsdecode(git.run([*command, "--", "*.java"], finds_nothing=1)).splitlines()
