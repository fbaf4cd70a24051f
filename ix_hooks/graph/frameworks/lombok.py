"""The members that Lombok generates. A call of an accessor, or of a builder's method, leads to its field.

`build()` leads to the class or the annotated method. `@Accessors`, `@Singular`, `@SuperBuilder`,
`@UtilityClass`, access levels, constructors, `log` and `val` are read.

Not resolved: `@Delegate`, `@ExtensionMethod`, `@FieldNameConstants`, `@StandardException`, local classes,
names that `lombok.config` changes, and a generic builder's type arguments.

Tried on Athou/commafeed and elunez/eladmin.
"""

import re

from ix_hooks.graph.facts import Expr, Facts, Param, Signature
from ix_hooks.graph.frameworks.base import Framework
from ix_hooks.graph.frameworks.kit.calls import words
from ix_hooks.graph.frameworks.kit.java_members import Members, parameter
from ix_hooks.graph.frameworks.kit.jvm_reading import (
    Annotation,
    Declaration,
    JvmReading,
    annotations_of,
    members,
)
from ix_hooks.graph.frameworks.kit.lombok_fields import (
    Field,
    accessor_name,
    fields_of,
    option,
    prefixed,
    singulars,
    stem_of,
)
from ix_hooks.graph.languages.java import table
from ix_hooks.graph.languages.syntax import children, text
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import Instance, Value

_IMPORT = re.compile(rb"(?m)^\s*import\s+lombok\.((?:[a-z]\w*\.)*)(\w+|\*)|@lombok\.(?:[a-z]\w*\.)*(\w+)")
_LOGGERS = words("CommonsLog CustomLog Flogger JBossLog Log Log4j Log4j2 Slf4j XSlf4j")
_CONSTRUCTORS = words("AllArgsConstructor NoArgsConstructor RequiredArgsConstructor")
# What a wildcard import brings, by its package below `lombok`. Any other is one of the loggers'.
_PACKAGES = {
    b"": _CONSTRUCTORS
    | words("Builder Data Delegate EqualsAndHashCode Getter NonNull Setter ToString Value With"),
    b"experimental.": words("""
        Accessors Delegate FieldDefaults FieldNameConstants StandardException SuperBuilder Tolerate
        UtilityClass WithBy Wither"""),
}
# These generate what is not listed here, so that a class which has one may have any member.
_NOT_FOLLOWED = re.compile(
    r"@(?:[\w.]+\.)?(?:Delegate|ExtensionMethod|FieldNameConstants|StandardException|Tolerate|WithBy)\b"
)
_ANNOTATION = re.compile(rb"@(?:[\w.]+\.)?(\w+)")
# These only change the code of a method.
_IN_BODIES = words("Cleanup NonNull SneakyThrows")
_AROUND_INNER = words(
    "annotation_type_declaration block constructor_body enum_constant object_creation_expression"
)
# Lombok's `@NonNull`, and other libraries' like it, of which it heeds some.
_PERHAPS_REQUIRED = words("NonNull Nonnull NotNull")
_ACCESS = {"PUBLIC": (table.PUBLIC,), "PROTECTED": (table.PROTECTED,), "PRIVATE": (table.PRIVATE,)}
_STATIC = (table.PUBLIC, table.STATIC)
_BOOLEAN = table.primitive("boolean")
# This and a class's key, in its file's table, hold the key of its `@SuperBuilder`.
_SUPER_BUILDER = "super builder of @"


class Lombok(Framework):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return bool(_IMPORT.search(source))

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        imported: set[str] = set()
        for package, name, qualified in _IMPORT.findall(source):
            imported |= _PACKAGES.get(package, _LOGGERS) if name == b"*" else {(name or qualified).decode()}
        if not imported:
            return
        reading = JvmReading(path, facts)
        styles: dict[str, Annotation | None] = {}
        for owner in reading.types:
            style = owner.annotations.get("Accessors") or styles.get(owner.key.rpartition(".")[0])
            styles[owner.key] = style
            _Class(reading, owner, imported, style).generate()
        _close_inner_classes(reading, imported)

    def op_base_builder(self, resolver: Resolver, path: str, base: Expr, *args: Expr) -> Value:
        """Find the builder that a `@SuperBuilder` extends."""
        parent = resolver.evaluate(path, base)
        if not isinstance(parent, Instance):
            return parent
        if parent == resolver.evaluate(path, table.OBJECT):
            return parent
        for key in resolver.listed(parent.path, _SUPER_BUILDER + parent.key):
            return Instance(parent.path, key, tuple(resolver.evaluate(path, arg) for arg in args))
        return None


def _close_inner_classes(reading: JvmReading, imported: set[str]) -> None:
    """Mark anonymous and local classes as complete, unless Lombok may write members for one of them."""
    signatures, declared = reading.facts.signatures, {owner.key for owner in reading.types}
    inner = [key for key in signatures.keys() - declared if table.OPEN in signatures[key].flags]
    if not inner or reading.facts.problem:
        return
    for annotation in reading.find(_ANNOTATION):
        around = annotation.parent if text(annotation) in imported - _IN_BODIES else None
        while around:
            if around.type in _AROUND_INNER:
                return
            around = around.parent
    for key in inner:
        signatures[key] = _closed(signatures[key])


def _closed(signature: Signature) -> Signature:
    return signature._replace(flags=tuple(flag for flag in signature.flags if flag != table.OPEN))


class _Class:
    def __init__(
        self, reading: JvmReading, owner: Declaration, imported: set[str], style: Annotation | None
    ) -> None:
        self._reading, self._facts, self._owner = reading, reading.facts, owner
        self._imported, self._style = imported, style
        self._annotations = self._of_lombok(owner.annotations)
        self._members = Members(reading.facts, owner.key)
        self._this: Expr = ("this", owner.key)
        self._fields = list(fields_of(reading, owner))
        self._own_fields = [field for field in self._fields if table.STATIC not in field.modifiers]

    def _of_lombok(self, annotations: dict[str, Annotation]) -> dict[str, Annotation]:
        return {name: each for name, each in annotations.items() if name in self._imported}

    def _has(self, *names: str) -> bool:
        return any(name in self._annotations for name in names)

    def generate(self) -> None:
        for field in self._fields:
            self._accessors(field)
        self._constructors()
        self._builders()
        if self._has("Data", "Value", "EqualsAndHashCode"):
            self._members.add("canEqual", [parameter("other", table.OBJECT)], _BOOLEAN)
        if self._has(*_LOGGERS):
            logger = ("variable", "", ("external", "lombok.Logger"))
            self._facts.names.setdefault(table.field_key(self._owner.key, "log"), (table.PRIVATE, logger))
        if self._has("UtilityClass"):
            for method in self._reading.methods(self._owner):
                self._flag(method.key, table.STATIC)
        self._flag(self._owner.key, table.GENERATING)
        if self._facts.problem or _NOT_FOLLOWED.search(text(self._owner.node)):
            self._flag(self._owner.key, table.OPEN)
        else:
            self._facts.signatures[self._owner.key] = _closed(self._facts.signatures[self._owner.key])

    def _flag(self, key: str, flag: str) -> None:
        signature = self._facts.signatures[key]
        self._facts.signatures[key] = signature._replace(flags=(*signature.flags, flag))

    # Accessors.

    def _stem(self, field: Field) -> str:
        return stem_of(field.name, field.annotations.get("Accessors") or self._style)

    def _is_final(self, field: Field) -> bool:
        defaults = self._annotations.get("FieldDefaults")
        by_class = self._has("Value") or option(defaults, "makeFinal") == "true"
        return table.FINAL in field.modifiers or (by_class and "NonFinal" not in field.annotations)

    def _accessors(self, field: Field) -> None:
        fluency = option(field.annotations.get("Accessors"), "fluent") or option(self._style, "fluent")
        value = [parameter(field.name, field.declared)]
        # A setter that does not chain has no result to use, so it does no harm to give it one.
        kinds: list[tuple[str, list[Param], Expr, tuple[str, ...]]] = [
            ("get", [], field.declared, ("Getter", "Data", "Value")),
            ("with", value, self._this, ("With", "Wither")),
        ]
        if not self._is_final(field):
            kinds.append(("set", value, self._this, ("Setter", "Data")))
        for verb, params, returns, names in kinds:
            name = accessor_name(verb, self._stem(field), field.declared)
            if fluency == "true" and verb != "with":
                name = self._stem(field)
            flags = self._accessor_flags(field, names)
            if flags is not None and not self._members.has(name, len(params)):
                self._members.add(name, params, returns, field.key, flags)

    def _accessor_flags(self, field: Field, names: tuple[str, ...]) -> tuple[str, ...] | None:
        """Find the modifiers of an accessor, if the field or its class asks for one."""
        is_static = table.STATIC in field.modifiers
        for annotations in (self._of_lombok(field.annotations), {} if is_static else self._annotations):
            if annotation := next((annotations[name] for name in names if name in annotations), None):
                level = option(annotation, "value") or "PUBLIC"
                if level == "NONE":
                    return None
                return (*_ACCESS.get(level, ()), *([table.STATIC] if is_static else []))
        return None

    # Constructors.

    def _settable(self) -> list[Field]:
        return [
            field
            for field in self._own_fields
            if not (self._is_final(field) and field.has_initializer) or "Default" in field.annotations
        ]

    def _constructors(self) -> None:
        required = [
            field
            for field in self._settable()
            if (self._is_final(field) or not _PERHAPS_REQUIRED.isdisjoint(field.annotations))
            and (not field.has_initializer or "Default" in field.annotations)
        ]
        wanted = {
            "NoArgsConstructor": [],
            "RequiredArgsConstructor": required,
            "AllArgsConstructor": self._settable(),
        }
        if not self._has(*_CONSTRUCTORS) and not self._members.written(table.CONSTRUCTOR):
            wanted = {"Value": self._settable(), "Builder": self._settable(), "Data": required}
        for name, fields in wanted.items():
            if annotation := self._annotations.get(name):
                params = [self._parameter(field, fields is required) for field in fields]
                self._members.add(table.CONSTRUCTOR, params, None)
                if factory := option(annotation, "staticName") or option(annotation, "staticConstructor"):
                    self._members.add(factory, params, self._raw(), self._owner.key, _STATIC)
        if self._has("SuperBuilder"):
            self._members.add(table.CONSTRUCTOR, [parameter("builder", None)], None)

    def _is_doubtful(self, field: Field) -> bool:
        """Tell whether a field is required only if Lombok heeds another library's annotation."""
        is_certain = self._is_final(field) or "NonNull" in self._of_lombok(field.annotations)
        return not is_certain and not _PERHAPS_REQUIRED.isdisjoint(field.annotations)

    def _parameter(self, field: Field, if_required: bool) -> Param:
        is_optional = "Default" in field.annotations or (if_required and self._is_doubtful(field))
        return parameter(field.name, field.declared, is_optional)

    def _raw(self) -> Expr:
        return ("typed", ("class", self._owner.key))

    # Builders.

    def _builders(self) -> None:
        if annotation := self._annotations.get("Builder") or self._annotations.get("SuperBuilder"):
            self._builder(annotation, self._owner.name, self._settable(), self._raw(), self._owner.key)
        for node in members(self._owner.node):
            annotation = self._of_lombok(annotations_of(node)).get("Builder")
            maker = self._reading.definition(node.child_by_field_name("name"))
            if not annotation or not maker or maker.kind != "method":
                continue
            keys = {field.name: field.key for field in self._own_fields if maker.role == "constructor"}
            nodes = children(node.child_by_field_name("parameters"))
            params = zip(self._facts.signatures[maker.key].params, nodes, strict=False)
            fields = [
                Field(name, keys.get(name, maker.key), declared, annotations_of(each), set(), False)
                for (name, _, _, declared), each in params
            ]
            made, name = self._raw(), self._owner.name
            if maker.role != "constructor":
                made = self._facts.names[table.returns_key(maker.key)]
                name = prefixed("_", text(node.child_by_field_name("type")).partition("<")[0])[1:]
            self._builder(annotation, name, fields, made, maker.key)

    def _builder(
        self, annotation: Annotation, name: str, fields: list[Field], made: Expr, maker: str
    ) -> None:
        """Add a builder's class, or complete the one that is written. Its `build` leads to `maker`."""
        name = option(annotation, "builderClassName") or f"{name}Builder"
        key = table.member_type_key(self._owner.key, name)
        self._facts.names.setdefault(key, ("class", key))
        flags = (*_STATIC, table.GENERATING, *table.standing_for(self._owner.key))
        self._facts.signatures.setdefault(key, Signature((), (table.OBJECT,), (), flags))
        builder = Members(self._facts, key)
        instance: Expr = ("typed", ("class", key))
        chained = instance
        if annotation.name == "SuperBuilder":
            made, chained = self._inherit_builder(key, made, instance)
        for field in fields:
            self._builder_methods(builder, field, option(annotation, "setterPrefix") or "", chained)
        build = option(annotation, "buildMethodName") or "build"
        if not builder.has(build, 0):
            builder.add(build, [], made, maker)
        start = option(annotation, "builderMethodName")
        if start != "" and not self._members.has(start or "builder", 0):
            self._members.add(start or "builder", [], instance, flags=_STATIC)
        if annotation.is_set("toBuilder") and not self._members.has("toBuilder", 0):
            self._members.add("toBuilder", [], instance)

    def _inherit_builder(self, key: str, made: Expr, instance: Expr) -> list[Expr]:
        """Make a builder generic in what it builds and in itself, as Lombok does, and return the two."""
        signature = self._facts.signatures[key]
        names = signature.type_params[-2:] if len(signature.type_params) > 1 else ("C", "B")
        variables: list[Expr] = [("type_variable", table.bound_key(key, name)) for name in names]
        if table.IMPLICIT in signature.flags:
            for name, bound in zip(names, (made, instance), strict=True):
                self._facts.names[table.bound_key(key, name)] = bound
            base = ("lombok", "base_builder", self._facts.signatures[self._owner.key].bases[0], *variables)
            self._facts.signatures[key] = signature._replace(type_params=names, bases=(base,))
        self._facts.names[_SUPER_BUILDER + self._owner.key] = ("list", key)
        return variables

    def _builder_methods(self, builder: Members, field: Field, prefix: str, chained: Expr) -> None:
        stem = self._stem(field)
        methods = {prefixed(prefix, stem): [field.declared]}
        if singular := field.annotations.get("Singular"):
            methods = {prefixed(prefix, stem): [None], prefixed("clear", stem): []}
            items = list((field.declared or ())[2:]) or [None]
            named = option(singular, "value")
            methods |= {prefixed(prefix, name): items for name in ([named] if named else singulars(stem))}
        for name, types in methods.items():
            if not builder.has(name, len(types)):
                builder.add(name, [parameter(stem, each) for each in types], chained, field.key)
