"""Pydantic's models, and SQLModel's: the methods that make one, and the strings that name its fields.

The methods are `model_validate`, `model_copy`, `TypeAdapter`'s and their older names. The strings are those
in validators, `update`, `include` and `exclude`. Aliases and `create_model` are not resolved.

Tried on mealie-recipes/mealie and fastapi/full-stack-fastapi-template.
"""

from collections.abc import Sequence

from ix_hooks.graph.facts import VALUE, WRITE, Expr, Facts
from ix_hooks.graph.frameworks.base import CallSite, Library
from ix_hooks.graph.frameworks.kit.calls import call_at, words
from ix_hooks.graph.frameworks.kit.python import imports, keys_in, string_in, strings_in
from ix_hooks.graph.languages.python.attributes import is_field
from ix_hooks.graph.languages.syntax import line
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import OPAQUE, External, FunctionType, Value, options

_MODULES = rb"(?:pydantic|pydantic_settings|sqlmodel)\b"
_MODELS = ("BaseModel", "BaseSettings", "GenericModel", "RootModel", "SQLModel")
_MAKERS = words("""
    construct copy from_orm model_construct model_copy model_validate model_validate_json
    model_validate_strings parse_file parse_obj parse_raw sqlmodel_update validate""")
_OTHER_MEMBERS = words("Config dict json metadata schema schema_json update_forward_refs")
_VALIDATORS = ("field_serializer", "field_validator", "validator")
_ADAPTER = "pydantic.TypeAdapter"


class Pydantic(Library):
    watched_calls = frozenset(
        (*_VALIDATORS, "model_construct", "model_copy", "model_dump", "model_dump_json", "model_validate")
    )

    def is_used_by(self, path: str, source: bytes) -> bool:
        return imports(source, _MODULES)

    def read_call(self, call: CallSite, facts: Facts) -> Expr:
        written = call_at(call.node)
        assert written and call.callee
        named = []
        if call.name in _VALIDATORS and call.node.parent.type == "decorator":
            model: Expr = ("self", call.owner.rpartition(".")[0])
            named = [(string_in(node), VALUE, node) for node in written.args]
        elif call.callee[0] == "member":
            model = call.callee[1]
            named = [(string_in(key), WRITE, key) for key in keys_in(written.keywords.get("update"))]
            for keyword, value in written.keywords.items():
                if call.name == "model_construct":
                    named.append((keyword, WRITE, value.parent or value))
                elif keyword in ("include", "exclude"):
                    named += [(string_in(node), VALUE, node) for node in strings_in(value)]
        for name, relation, node in named:
            if name.isidentifier():
                facts.refer(name, relation, (self.name, "field", model, name), line(node), call.owner)
        return None

    def op_field(self, resolver: Resolver, path: str, model: Expr, name: str) -> Value:
        found = resolver.op_member(path, model, name)
        return found if all(map(is_field, options(found))) else None

    def has_member(self, base: External, name: str) -> bool | None:
        if not base.name.endswith(_MODELS):
            return None
        return name in _MAKERS or name in _OTHER_MEMBERS or name.startswith(("model_", "_"))

    def member(self, resolver: Resolver, base: External, receiver: Value, name: str) -> Value:
        if base.name.endswith(_MODELS) and name in _MAKERS:
            return FunctionType((), receiver)
        if base.name.endswith("RootModel") and name == "root":
            return base.argument(0)
        if base.name == _ADAPTER and name.startswith("validate_"):
            return FunctionType((), base.argument(0))
        return OPAQUE

    def call(self, resolver: Resolver, callee: str, path: str, args: Sequence[Expr]) -> Value:
        if not args or not callee.endswith(("TypeAdapter", "parse_obj_as", "parse_raw_as")):
            return OPAQUE
        made = resolver.op_instance(path, args[0])
        return External(_ADAPTER, (made,)) if callee.endswith("TypeAdapter") else made
