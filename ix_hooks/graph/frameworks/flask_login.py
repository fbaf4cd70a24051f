"""Flask-Login's `current_user`, which is what the project's `user_loader` returns.

The anonymous user's class is not resolved. Tried on miguelgrinberg/microblog and flaskbb/flaskbb.
"""

from ix_hooks.graph.facts import EVIDENCE, Facts
from ix_hooks.graph.frameworks.base import Library
from ix_hooks.graph.frameworks.kit.python import imports
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.python.inference.evidence import SUBCLASSES
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import OPAQUE, External, Instance, Value, either, options

_MODULES = rb"flask_(?:login|security)\b"
_LOADER = "flask user loader"  # a topic of evidence: the key of such a function
_MIXIN_MEMBERS = ("get_id", "is_active", "is_anonymous", "is_authenticated")


class FlaskLogin(Library):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return imports(source, _MODULES)

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if b"user_loader" in source and not layout.is_test(path):
            for key, signature in facts.signatures.items():
                if "user_loader" in signature.flags:
                    facts.testify(_LOADER, key)

    def has_member(self, base: External, name: str) -> bool | None:
        if base.name.startswith("flask_login.") and base.name.endswith("UserMixin"):
            return name in _MIXIN_MEMBERS
        return None

    def imported(self, resolver: Resolver, name: str) -> Value:
        if not name.endswith(".current_user"):
            return OPAQUE
        loaded = [resolver.op_call(path, ("function", key)) for path, key in _evidence(resolver, _LOADER)]
        users = [user for user in options(either(loaded)) if isinstance(user, Instance)]
        if not users:
            users = [Instance(path, key) for path, key in _evidence(resolver, SUBCLASSES + "UserMixin")]
        return users[0] if len(users) == 1 else OPAQUE


def _evidence(resolver: Resolver, topic: str) -> list[tuple[str, str]]:
    files = resolver.lookups.providers(EVIDENCE + topic)
    return [(path, key) for path in files for (key,) in resolver.listed(path, EVIDENCE + topic)]
