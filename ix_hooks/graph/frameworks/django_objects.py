"""The models that Django and its REST framework hand over, as in requests, forms, views and admin classes.

`request.user` is the user model, and a serializer or a paginator has its model too. These give likely edges:
an untyped `request`, what middleware attaches to it, and the parameters of admin methods, serializers'
methods and receivers.

Not resolved: formsets, and a model that is chosen at run time.
"""

from collections.abc import Sequence

from ix_hooks.graph.facts import Expr, Facts
from ix_hooks.graph.frameworks.base import CallSite, Library
from ix_hooks.graph.frameworks.kit import django_owners as roles
from ix_hooks.graph.frameworks.kit.calls import words
from ix_hooks.graph.frameworks.kit.django_orm import last_name
from ix_hooks.graph.frameworks.kit.django_owners import Owners
from ix_hooks.graph.frameworks.kit.python import imports
from ix_hooks.graph.languages.python.inference.evidence import SETS, name_of
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import (
    OPAQUE,
    External,
    Function,
    FunctionType,
    Instance,
    TypeOf,
    Value,
    Variable,
    either,
    options,
)

_MODULES = rb"(?:django|rest_framework)\b"
_REQUEST = External("django.http.HttpRequest")
_PAGINATOR, _PAGE = "django.core.paginator.Paginator", "django.core.paginator.Page"
# This follows a function's key in the table, for the models whose signals it receives.
_SENDERS = " senders"
_ACCESS_MIXINS = words("AccessMixin LoginRequiredMixin PermissionRequiredMixin UserPassesTestMixin")
_ACCESS_MEMBERS = words("""
    dispatch get_login_url get_permission_denied_message get_permission_required get_redirect_field_name
    get_test_func handle_no_permission has_permission login_url permission_denied_message
    permission_required raise_exception redirect_field_name test_func""")
_REQUEST_MEMBERS = words("""
    COOKIES FILES GET META POST auth body data headers method path query_params session""")


class DjangoObjects(Library):
    watched_calls = frozenset(("register", "receiver", "connect"))

    def is_used_by(self, path: str, source: bytes) -> bool:
        return imports(source, _MODULES)

    def read_call(self, call: CallSite, facts: Facts) -> Expr:
        is_decorator = call.node.parent.type == "decorator"
        sender = call.keywords.get("sender")
        if call.name == "register" and is_decorator:
            for model in call.args:
                facts.testify(roles.REGISTERED + last_name(call.owner), ("class", call.owner), model)
        elif call.name == "register" and len(call.args) == 2:
            model, admin = call.args
            if name := name_of(admin, facts.names):
                facts.testify(roles.REGISTERED + name, admin, model)
        elif sender and is_decorator:
            facts.append(call.owner + _SENDERS, sender)
        elif sender and call.args and call.args[0] and call.args[0][0] == "function":
            facts.append(call.args[0][1] + _SENDERS, sender)
        return None

    def has_member(self, base: External, name: str) -> bool | None:
        if last_name(base.name) in _ACCESS_MIXINS:
            return name in _ACCESS_MEMBERS
        return None

    def call(self, resolver: Resolver, callee: str, path: str, args: Sequence[Expr]) -> Value:
        if callee == _PAGINATOR and args:
            return External(_PAGINATOR, (resolver.op_element(path, args[0]),))
        if callee == "rest_framework.generics.get_object_or_404" and args:
            return Owners(resolver).model_in(resolver.evaluate(path, args[0]))
        return OPAQUE

    def member(self, resolver: Resolver, base: External, receiver: Value, name: str) -> Value:
        owners, role = Owners(resolver), roles.role_of(base)
        if base.name.endswith("Request"):
            return self._of_request(owners, name)
        if base.name in (_PAGINATOR, _PAGE):
            return _of_pages(base, name)
        if role == roles.VIEW:
            return _of_view(owners, receiver, name)
        if role in (roles.FORM, roles.SERIALIZER) and name == "instance":
            return owners.subject(receiver)
        if role in (roles.FORM, roles.SERIALIZER) and name in ("save", "create", "update"):
            return FunctionType((), owners.subject(receiver))
        if role == roles.ADMIN and name == "get_object":
            return FunctionType((), owners.subject(receiver))
        if role == roles.ADMIN and name == "get_queryset":
            return FunctionType((), owners.queryset(owners.default_manager(owners.subject(receiver))))
        return OPAQUE

    def _of_request(self, owners: Owners, name: str) -> Value:
        if name == "user":
            return owners.user()
        if name == "auser":
            return FunctionType((), owners.user())
        if name not in _REQUEST_MEMBERS and _attached(owners, name):
            return Variable("", "", ("inferred", None, (self.name, "attached", name)))
        return OPAQUE

    def op_attached(self, resolver: Resolver, path: str, name: str) -> Value:
        """Infer what middleware, or a decorator, assigns to an attribute of the request."""
        values = [resolver.evaluate(file, value) for file, value in _attached(Owners(resolver), name)]
        own = [each for value in values for each in options(value) if isinstance(each, Instance)]
        return either(own) if own else None

    def by_name(self, resolver: Resolver, name: str, member: str) -> Value:
        return _REQUEST if name == "request" else None

    def argument(self, resolver: Resolver, function: Function, name: str) -> Value:
        owners = Owners(resolver)
        if name == "instance" and (senders := resolver.listed(function.path, function.key + _SENDERS)):
            return either(owners.sender(function.path, sender) for sender in senders)
        class_key, _, method = function.key.rpartition(".")
        if not class_key or method.startswith("_"):
            return None
        owner = Instance(function.path, class_key)
        role = owners.role(owner)
        params = [param[0] for param in resolver.lookups.signature(function.path, function.key).params]
        if role == roles.VIEW:
            return _passed_to_view(owners, owner, method, name)
        if role == roles.ADMIN and name == "queryset":
            return owners.queryset(owners.default_manager(owners.subject(owner)))
        if role == roles.ADMIN and (name == "obj" or (params == [name] and name != "request")):
            is_parent = len(params) > 1 and owners.attribute(owner, "model")  # as an inline is given
            return None if is_parent else owners.subject(owner)
        if role == roles.SERIALIZER and params[:1] == [name]:
            is_field = method.startswith("get_") and owners.attribute(owner, method.removeprefix("get_"))
            if is_field or method in ("update", "to_representation"):
                return owners.subject(owner)
        if role == roles.FILTERS and name in ("queryset", "qs"):
            return owners.queryset(owners.default_manager(owners.subject(owner)))
        return None


def _attached(owners: Owners, name: str) -> list[tuple[str, Expr]]:
    stores = owners.evidence(SETS + name)
    return [(path, value) for path, (owner, value) in stores if value and _is_request(owners, path, owner)]


def _is_request(owners: Owners, path: str, expr: Expr) -> bool:
    if expr and expr[0] == "name":  # an annotated parameter
        return any(
            kin.name.endswith("Request")
            for kin in owners.outside_family(owners.resolver.evaluate(path, expr))
        )
    return name_of(expr, {}) == "request"


def _of_pages(pages: External, name: str) -> Value:
    item = pages.argument(0)
    if name == "object_list":
        return External("Sequence", (item,))
    if pages.name == _PAGINATOR and name in ("page", "get_page"):
        return FunctionType((), External(_PAGE, (item,)))
    if pages.name == _PAGE and name == "__iter__":
        return FunctionType((), External("Sequence", (item,)))
    if pages.name == _PAGE and name == "__getitem__":
        return FunctionType((), item)
    return OPAQUE


def _of_view(owners: Owners, view: Value, name: str) -> Value:
    if name == "request":
        return _REQUEST
    if name == "object":
        own = owners.attribute(view, "get_object")
        if isinstance(own, Function):
            return owners.resolver.call(own, "", ())
        return owners.subject(view) or owners.subject(_made(owners, view, "form_class"))
    if name == "get_object":
        return FunctionType((), owners.subject(view))
    if name == "get_queryset":
        return FunctionType((), owners.declared_queryset(view))
    if name == "object_list":
        return owners.resolver.call(owners.resolver.member(view, "get_queryset"), "", ())
    if name in ("filter_queryset", "paginate_queryset"):
        return FunctionType((), None)
    if name in ("get_form", "get_serializer"):
        return FunctionType((), _made(owners, view, f"{name.removeprefix('get_')}_class"))
    return OPAQUE


def _made(owners: Owners, view: Value, attribute: str) -> Value:
    """Make an instance of a view's form or serializer. The view may choose the class in a method."""
    chooser = owners.attribute(view, f"get_{attribute}")
    if isinstance(chooser, Function):
        return owners.resolver.instance_of(owners.resolver.call(chooser, "", ()))
    chosen = owners.attribute(view, attribute)
    return chosen.instance if isinstance(chosen, TypeOf) else None


def _passed_to_view(owners: Owners, view: Instance, method: str, name: str) -> Value:
    if method in ("form_valid", "form_invalid") and name == "form":
        return _made(owners, view, "form_class")
    if method in ("perform_create", "perform_update") and name == "serializer":
        return _made(owners, view, "serializer_class")
    if method == "perform_destroy":
        return owners.subject(view)
    return None
