"""Evaluates a template's terms, with the contexts that views and other templates give it."""

import re
from collections.abc import Callable, Iterator
from typing import Any, cast

from ix_hooks.graph.facts import Expr
from ix_hooks.graph.frameworks.base import evidence
from ix_hooks.graph.frameworks.kit.calls import words
from ix_hooks.graph.frameworks.kit.jinja import records
from ix_hooks.graph.frameworks.kit.jinja.contexts import Context, default_template, sources_of
from ix_hooks.graph.frameworks.kit.jinja.files import (
    files_in,
    is_in_template_folder,
    markup_resolver,
    rendered,
)
from ix_hooks.graph.frameworks.kit.jinja.libraries import registered
from ix_hooks.graph.frameworks.kit.python_views import outside_names
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.crossfile.paths import base_name
from ix_hooks.graph.languages.python.attributes import is_field
from ix_hooks.graph.languages.python.inference.evidence import MEMBERS
from ix_hooks.graph.languages.python.inference.kin import is_telling
from ix_hooks.graph.languages.python.inference.receivers import Receivers
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import (
    NULL,
    OPAQUE,
    External,
    Foreign,
    Function,
    FunctionType,
    Instance,
    Missing,
    Value,
    Variable,
    each,
    either,
    guess,
    options,
    upper_bound,
)

_KEEPING = words("default default_if_none dictsort dictsortreversed list reject rejectattr reverse select")
_KEEPING |= words("selectattr slice sort unique")
_PICKING = words("first last max min random")
_DEFAULT_NAME = re.compile(r"([a-z0-9]+)_\w+\.html")
_DISPLAY = re.compile(r"get_(\w+)_display")
# What Django's and Flask's own users, pages and forms have, and so is no sign of a class of the project.
_STANDARD = words("""
    as_p as_table get_full_name get_short_name get_username has_next has_other_pages has_perm has_previous
    help_text hidden_tag id_for_label is_active is_anonymous is_authenticated is_bound is_hidden is_staff
    is_superuser is_valid label_tag non_field_errors num_pages page_range verbose_name""")
# A template that more files include is judged by the first ones.
_MAX_USERS = 40

# A Python file, whether it is proven to render a template, and with which context.
_Rendering = tuple[str, bool, Context]


class Values:
    """Evaluates with Python's resolver, which proves what it finds, or else with its inferrer."""

    def __init__(self, resolver: Resolver, infers: bool) -> None:
        self._markup, self._infers = markup_resolver(resolver), infers
        self._plain = resolver.peers.resolver("python")
        self._python = resolver.peers.inferrer("python") if infers else self._plain

    def evaluate(self, path: str, term: Expr) -> Value:
        if term is None:
            return None
        key = ("template term", path, term, self._infers)
        rule: Callable[..., Value] = getattr(self, f"_{term[0]}")
        return self._markup.lookups.remember(key, NULL, rule, path, *term[1:])

    def member(self, path: str, owner: Expr, name: str, handle: str) -> Value:
        """Find what an attribute names."""
        receiver = self.evaluate(path, owner)
        found = each(receiver, lambda option: self._member_of(option, name))
        is_open = receiver == NULL or any(map(self._is_unknown, options(receiver)))
        if not self._infers or is_telling(found) or not self._is_pythons(path):
            return found
        if (owner, name) == (("variable", "request"), "user"):
            return self._user(path)
        if not is_open:
            return found
        inferrer = cast(Receivers, self._python)
        used_alike = each(
            inferrer.by_use(path, ("name", handle)), lambda option: self._member_of(option, name)
        )
        return used_alike if is_telling(used_alike) else self._only_method(name)

    def _is_unknown(self, value: Value) -> bool:
        return value is None or self._plain.may_be_own(value)

    def _is_pythons(self, path: str) -> bool:
        """Tell a template that is written and kept as Python's are, or that is seen to be used."""
        if self._markup.lookups.has(path, records.HAS_STATEMENTS) and is_in_template_folder(path):
            return True
        return bool(self._renderings(path) or self._users(path))

    def _member_of(self, owner: Value, name: str) -> Value:
        found = self._python.member(owner, name)
        if not is_telling(found):
            found = self._made_by_django(owner, name) or found
        return each(found, lambda option: None if isinstance(option, Missing) else option)

    def _made_by_django(self, owner: Value, name: str) -> Value:
        """Find the model's field behind `get_status_display`, or behind a field of the model's form."""
        python = self._python
        if shown := _DISPLAY.fullmatch(name):
            return _renamed(python.member(owner, shown[1]))
        form = upper_bound(owner)
        if not isinstance(form, Instance) or "ModelForm" not in outside_names(python, form):
            return None
        meta = python.member(form, "Meta")
        model = python.instance_of(python.contents(python.member(meta, "model")))
        if name == "instance":
            return model
        return _renamed(python.member(model, name))

    def _only_method(self, name: str) -> Value:
        """Find the one method or property with a name. A name of one word may as well be a key."""
        if "_" not in name or name in _STANDARD:
            return None
        owners = evidence(self._plain, MEMBERS + name)
        if len(owners) != 1:
            return None
        path, (key,) = owners[0]
        found = self._plain.own_member(Instance(path, key), name)
        return None if is_field(found) else guess(found)

    # Terms.

    def _attribute(self, path: str, owner: Expr, name: str, handle: str) -> Value:
        return each(self._python.contents(self.member(path, owner, name, handle)), self._result)

    def _result(self, value: Value) -> Value:
        """Call a method, as Django does by itself and Jinja does with brackets."""
        if isinstance(value, Function | FunctionType):
            return self._python.call(value, "", ())
        return OPAQUE if isinstance(value, Foreign) else value

    def _item(self, path: str, sequence: Expr) -> Value:
        return each(self.evaluate(path, sequence), self._python.element)

    def _part(self, path: str, whole: Expr, position: int) -> Value:
        def part(value: Value) -> Value:
            held = upper_bound(value)
            return held.argument(position) if isinstance(held, External) and held.name == "tuple" else None

        return each(self.evaluate(path, whole), part)

    def _any(self, path: str, *terms: Expr) -> Value:
        return self._merged([self.evaluate(path, term) for term in terms])

    def _merged(self, values: list[Value]) -> Value:
        merged = either(values)
        if merged is None and self._infers:  # there may be too many, which have a common ancestor
            return cast(Receivers, self._python).merge(values)
        return merged

    def _called(self, path: str, name: str) -> Value:
        return self._python.call(self._variable(path, name), "", ())

    def _tagged(self, path: str, name: str) -> Value:
        return self._python.call(registered(self._plain, path, records.TAG, name), "", ())

    def _filtered(self, path: str, name: str, operand: Expr) -> Value:
        if name in _KEEPING:
            return self.evaluate(path, operand)
        if name in _PICKING:
            return self._item(path, operand)
        return self._python.call(registered(self._plain, path, records.FILTER, name), "", ())

    def _argument(self, path: str, macro: str, position: int, name: str) -> Value:
        """Infer a macro's parameter. Its calls are found by its name alone, so nothing is proven."""
        return self._passed(records.MACRO + macro, position, name) if self._infers else None

    def _passed(self, callee: str, position: int, name: str) -> Value:
        calls = evidence(self._markup, records.ARGUMENTS + callee)[:_MAX_USERS]
        given = [(file, term) for file, call in calls for where, term in call if where in (position, name)]
        return self._merged([None, *(self.evaluate(file, term) for file, term in given)])

    # Variables.

    def _variable(self, path: str, name: str) -> Value:
        """Merge what each context that has a name gives it. It is null if none has."""
        values = [*self._from_views(path, name), *self._from_templates(path, name)]
        if all(value == NULL for value in values):
            values = self._from_environment(path, name)
        return self._merged(values)

    def _from_views(self, path: str, name: str) -> Iterator[Value]:
        for file, is_proven, context in self._renderings(path):
            for home, expr in sources_of(self._plain, file, context, name):
                value = self._python.evaluate(home, expr)
                if self._infers and not is_telling(value):
                    value = self._from_tag(home, expr) or value
                yield value if is_proven else guess(value)

    def _from_tag(self, path: str, expr: Expr) -> Value:
        """Infer the parameter of an inclusion tag from what templates pass to it."""
        if not expr or expr[0] != "param":
            return None
        _, key, name, _ = expr
        parameters = [
            each[0] for each in self._plain.lookups.signature(path, key).params if each[0] != "context"
        ]
        return self._passed(key, parameters.index(name), name) if name in parameters else None

    def _renderings(self, path: str) -> list[_Rendering]:
        return self._markup.lookups.settle(("renderings", path), self._find_renderings, path)

    def _find_renderings(self, path: str) -> list[_Rendering]:
        python = self._plain
        named = evidence(python, records.RENDERS + base_name(path))
        if default := _DEFAULT_NAME.fullmatch(base_name(path)):
            for file, (key,) in evidence(python, records.MODEL_VIEW + default[1]):
                named.append(
                    (file, (default_template(python, Instance(file, key)), True, (("view", ("class", key)),)))
                )
        found = []
        for file, (name, is_proven, context) in named:
            if layout.is_test(file) and not layout.is_test(path):
                continue
            template = rendered(python, file, name)
            # A theme's or a project's template may take the place of another, and then gets its context.
            is_override = not layout.is_test(path) and path.endswith(f"/templates/{name}") and "/" in name
            if path in files_in(template) or is_override:
                found.append((file, is_proven and all(options(template)), context))
        return found

    def _from_templates(self, path: str, name: str) -> Iterator[Value]:
        for file, is_proven, given, passes_others in self._users(path):
            if name in given:
                value = self.evaluate(file, given[name])
            elif passes_others:
                value = self.evaluate(file, ("variable", name))
            else:
                continue
            yield value if is_proven or value == NULL else guess(value)

    def _users(self, path: str) -> list[tuple[str, bool, dict[str, Any], bool]]:
        return self._markup.lookups.settle(("template users", path), self._find_users, path)

    def _find_users(self, path: str) -> list[tuple[str, bool, dict[str, Any], bool]]:
        """List the templates that include or extend one."""
        found = []
        for file, (named, given, passes_others) in evidence(self._markup, records.INCLUDES + base_name(path)):
            included = self._markup.denote(file, named)
            if path in files_in(included) and layout.is_test(file) <= layout.is_test(path):
                found.append((file, all(options(included)), dict(given), passes_others))
        return found[:_MAX_USERS]

    def _from_environment(self, path: str, name: str) -> list[Value]:
        """Find a variable that context processors, or Jinja's globals, give to every template."""
        offered = evidence(self._plain, records.GLOBAL + name)
        shipped = [(file, expr) for file, (expr, _) in offered if not layout.is_test(file)]
        values = [self._python.evaluate(file, expr) for file, expr in shipped]
        if not values and name == "user" and self._infers:
            return [self._user(path)]
        if not values and name == "widget":  # which Django hands over as a dictionary
            return [External("dict")]
        return values

    def _user(self, path: str) -> Value:
        model = self._python.call(Foreign("django.contrib.auth.get_user_model"), path, ())
        return guess(self._python.instance_of(model))


def _renamed(field: Value) -> Value:
    """Stand for a field, but with a value that is none of the project's."""
    if isinstance(field, Variable) and is_field(field):
        return Variable(field.path, field.key, ("external", "str"))
    return None
