"""Rails' views: who renders a template, and what the names in it mean.

A helper is certain, since every view has them all. What an instance variable or a local holds depends on who
renders the template, so only the inferrer asks for it.

Actions, mailers and view components lead to their templates, as `render`, `partial:` and layouts do. `render
@stories` gives a likely edge, and a computed template a guess.

Not resolved: Haml and Slim, a form builder's `object`, and helpers outside `app/helpers`.
"""

import posixpath
import re
from fnmatch import fnmatchcase
from typing import NamedTuple, cast

from tree_sitter import Node

from ix_hooks.graph.facts import CALL, Definition, Expr, Facts
from ix_hooks.graph.frameworks.base import Library, evidence
from ix_hooks.graph.frameworks.kit import rails
from ix_hooks.graph.frameworks.kit.calls import call_at
from ix_hooks.graph.frameworks.kit.inflection import camelized, folded, plural, underscored
from ix_hooks.graph.frameworks.kit.rails_renders import WILDCARD, Locals, Render, renders
from ix_hooks.graph.frameworks.kit.ruby import RubyReading, items, options_of, word
from ix_hooks.graph.languages import layout
from ix_hooks.graph.languages.ruby.evidence import ANY_KEY
from ix_hooks.graph.languages.ruby.flows import is_telling, joined, objects_in
from ix_hooks.graph.languages.ruby.inference import RubyInferrer
from ix_hooks.graph.languages.ruby.kinship import class_of
from ix_hooks.graph.languages.ruby.rules import MODULE, RubyRules
from ix_hooks.graph.languages.ruby.supplied import TEMPLATE, TEMPLATE_ENDINGS, tag_of, tagged
from ix_hooks.graph.languages.syntax import children, line
from ix_hooks.graph.link.resolver import Resolver
from ix_hooks.graph.link.values import (
    NULL,
    OPAQUE,
    External,
    Function,
    FunctionType,
    Instance,
    Value,
    either,
    guess,
    likely,
    options,
)

_HELPER_METHOD = re.compile(rb"\b(helper_method)\b")
_LAYOUT = re.compile(rb"(?m)^[ \t]*(layout)[ (]+[\"']")
# Topics of evidence: these and a helper's name, a template's name without its folder, or a folder.
_HELPER, _RENDERS, _FOLDER = "rails helper ", "rails renders ", "rails views in "
# Through how many templates a partial's controllers are sought, and how many are of any use.
_MAX_NESTING, _MAX_CONTROLLERS = 4, 12


class _Renderer(NamedTuple):
    path: str
    class_key: str  # empty in a template
    locals: Locals


class RailsViews(Library):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return bool(rails.USE_OF_RAILS.search(source))

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        reading = RubyReading(path, facts)
        is_template, is_test = path.endswith(TEMPLATE_ENDINGS), layout.is_test(path)
        if is_template and (name := rails.view_name(path)):
            key = facts.definitions[0].key
            facts.testify(rails.VIEW + rails.view_topic(name), key)
            facts.testify(_FOLDER + folded(posixpath.dirname(name)), key)
        for cls in reading.classes:
            if cls.name.endswith(rails.RENDERING_CLASSES):
                facts.testify(rails.CLASS + folded(reading.full_name(cls)), cls.key)
                own = folded(reading.full_name(cls).removesuffix("Controller"))
                facts.refer(cls.name, CALL, (self.name, "layout", own), cls.line, cls.key)
                self._implicit_renders(reading, cls)
            elif "controllers/concerns/" in path:
                self._implicit_renders(reading, cls)
            elif _is_helper(path) and not is_test:
                self._helpers(reading, cls)
        self._declarations(reading)
        is_controller = not is_test and bool(re.search(r"(?:^|/)(?:controllers|mailers)/", path))
        is_view = is_template or bool(re.search(r"(?:^|/)(?:helpers|components)/", path))
        for render in renders(reading, is_controller and not is_template, is_view):
            self._render(reading, render)

    def _helpers(self, reading: RubyReading, module: Definition) -> None:
        methods = reading.facts.names.get(f"={reading.full_name(module)}.*") or ()
        if MODULE in reading.facts.signatures[module.key].flags:
            for name in methods[1:]:
                reading.facts.testify(_HELPER + name, module.key, False)

    def _declarations(self, reading: RubyReading) -> None:
        for call in reading.calls(_HELPER_METHOD):
            if (cls := reading.class_around(call.node)) and not layout.is_test(reading.path):
                for name in (word(item) for argument in call.args for item in items(argument)):
                    reading.facts.testify(_HELPER + name, cls.key, True)
        for call in reading.calls(_LAYOUT):
            if reading.class_declaring(call) and (name := word(call.argument(0))):
                self._render(reading, Render(call.node, name, f"layouts/{name.removeprefix('layouts/')}"))

    def _implicit_renders(self, reading: RubyReading, cls: Definition) -> None:
        for action, node in reading.public_methods(cls):
            if name := _template_of(action.name, node):
                own = (self.name, "template", cls.key, name)
                for template in (own, (self.name, "template_of_heirs", cls.key, name, action.name)):
                    reading.facts.refer(action.name, CALL, template, action.line, action.key)

    def _render(self, reading: RubyReading, render: Render) -> None:
        cls = reading.class_around(render.node)
        key = cls.key if cls else ""
        target: Expr = (self.name, "template", key, render.name)
        if not render.name:
            target = (self.name, "partial_of", reading.value(render.node))
        elif WILDCARD in render.name:
            target = (self.name, "fitting", key, render.name)
        elif not layout.is_test(reading.path):
            reading.facts.testify(_RENDERS + posixpath.basename(render.name), target, key, render.locals)
        owner = reading.owner(render.node)
        reading.facts.refer(render.written, CALL, target, line(render.node), owner)
        if cls and render.name:
            theirs = (self.name, "template_of_heirs", key, render.name, owner.rpartition(".")[2])
            reading.facts.refer(render.written, CALL, theirs, line(render.node), owner)

    # Who renders what.

    def op_template(self, rules: RubyRules, path: str, class_key: str, name: str) -> Value:
        prefixes = [""] if "/" in name else _prefixes(rules, path, class_key)
        return either(_in_format_of(path, rails.templates(rules, path, name.lstrip("/"), prefixes)))

    def op_template_of_heirs(self, rules: RubyRules, path: str, key: str, name: str, method: str) -> Value:
        """Find what a concern's or a base's method renders in the controllers that inherit it."""
        if "/" in name or key.endswith("ApplicationController"):
            return NULL
        inferrer = cast(RubyInferrer, rules.peers.inferrer("ruby"))
        found: list[Function] = []
        for heir in filter(None, map(class_of, inferrer.kinship.heirs(Instance(path, key)))):
            if not rules.own_members(heir, method):
                found += rails.templates(rules, path, name, rails.prefixes_of(rules, heir)[:1])
        return likely(either(found))

    def op_layout(self, rules: RubyRules, path: str, name: str) -> Value:
        """Find the layout that is named after a controller, in which an underscore may be anywhere."""
        folder, stem = posixpath.split(f"layouts/{name}")
        found = _templates_in(rules, folder)
        return either(each for each in found if folded(posixpath.basename(each.key)) == stem)

    def op_fitting(self, rules: RubyRules, path: str, class_key: str, pattern: str) -> Value:
        folder, stem = posixpath.split(pattern)
        folder = folder.strip("/") or next(iter(_prefixes(rules, path, class_key)), "")
        found = [each for each in _templates_in(rules, folder) if each.path != path]
        fitting = [each for each in found if fnmatchcase(posixpath.basename(each.key), stem)]
        return guess(either(fitting)) if fitting else NULL

    def op_partial_of(self, rules: RubyRules, path: str, subject: Expr) -> Value:
        """Find the partial of a record, or of each of several: `stories/_story` for a `Story`."""
        inferrer = rules.peers.inferrer("ruby")
        records = objects_in(inferrer.evaluate(path, subject))
        found: list[Function] = []
        for record in records or objects_in(inferrer.evaluate(path, ("index", subject, ANY_KEY))):
            name = underscored(rules.full_name(cast(Instance, class_of(record))))
            partial = f"{plural(name)}/_{posixpath.basename(name)}"
            namespace = posixpath.dirname(posixpath.dirname(rails.view_name(path)))
            found += _in_format_of(path, rails.templates(rules, path, partial, [namespace, ""]))
        return likely(either(found))

    # What a template's names mean.

    def member(self, resolver: Resolver, base: External, receiver: Value, name: str) -> Value:
        return self._member(cast(RubyRules, resolver), receiver, name) or OPAQUE

    def _member(self, rules: RubyRules, owner: Value, name: str) -> Value:
        if path := tag_of(TEMPLATE, owner):
            key = ("in view", path, name)
            return rules.lookups.remember(key, None, _in_template, rules, path, name)
        cls = class_of(owner)
        if cls is None:
            return None
        if name in ("helpers", "view_context") and cls.key.endswith(("Controller", "Component")):
            return FunctionType((), tagged(TEMPLATE, cls.path))
        if _is_helper(cls.path) and MODULE in rules.flags(cls):
            return _helper(rules, cls.path, name)
        return None


def _is_helper(path: str) -> bool:
    return path.endswith("_helper.rb") and "app/helpers/" in path


def _template_of(action: str, method: Node) -> str:
    """Name the template that an action renders unasked. It has none if it ends by answering otherwise."""
    last = call_at(next(reversed(children(method.child_by_field_name("body"))), None))
    if last is None or last.receiver:
        return action
    if last.name in ("head", "render", "send_data", "send_file") or last.name.startswith("redirect_"):
        return ""
    given = options_of(last) if last.name == "mail" else {}
    name = word(given["template_name"]) if "template_name" in given else action
    return name and posixpath.join(word(given.get("template_path")), name)


def _prefixes(rules: RubyRules, path: str, class_key: str) -> list[str]:
    """List the folders in which a name without one is sought."""
    if class_key:
        return rails.prefixes_of(rules, Instance(path, class_key)) or ["application"]
    folder = posixpath.dirname(rails.view_name(path))
    controller = _controller_of(rules, path, folder)
    return [folder, *(rails.prefixes_of(rules, controller) if controller else ()), "application"]


def _templates_in(rules: RubyRules, folder: str) -> list[Function]:
    return [Function(path, key) for path, (key,) in evidence(rules, _FOLDER + folded(folder))]


def _in_format_of(path: str, templates: list[Function]) -> list[Function]:
    """Keep those of a template's formats that another template renders: its own, or else HTML."""
    if path.endswith(TEMPLATE_ENDINGS):
        for wanted in (_format(path), "html"):
            if fitting := [each for each in templates if _format(each.path) == wanted]:
                return fitting
    return templates


def _format(path: str) -> str:
    return posixpath.basename(path).split(".")[-2].partition("+")[0]


def _controller_of(rules: RubyRules, path: str, folder: str) -> Instance | None:
    return rails.class_named(rules, path, f"{folder}_controller") or rails.class_named(rules, path, folder)


def _renderers(rules: RubyRules, path: str) -> list[_Renderer]:
    """List the calls that render a template by its name."""

    def collect() -> list[_Renderer]:
        found = []
        for other, (target, *rest) in evidence(rules, _RENDERS + posixpath.basename(name)):
            rendered = options(plain.denote(other, target))
            if any(isinstance(one, Function) and one.path == path for one in rendered):
                found.append(_Renderer(other, *rest))
        return found

    name, plain = rails.view_name(path), rules.peers.resolver("ruby")
    return plain.lookups.remember(("renderers", path), [], collect) if name else []


def _controllers(rules: RubyRules, path: str) -> list[Instance]:
    """List the controllers and mailers whose instance variables a template may see."""
    found: dict[Instance | None, None] = {}
    paths = [path]
    for _ in range(_MAX_NESTING):
        renderers = [renderer for each in paths for renderer in _renderers(rules, each)]
        found.update(dict.fromkeys(_own_controller(rules, each) for each in paths))
        classes = [Instance(each.path, each.class_key) for each in renderers if each.class_key]
        found.update(dict.fromkeys(classes))
        paths = list(dict.fromkeys(each.path for each in renderers if not each.class_key))
    return [each for each in found if each][:_MAX_CONTROLLERS]


def _own_controller(rules: RubyRules, path: str) -> Instance | None:
    name = rails.view_name(path)
    if name.startswith("layouts/"):
        own = _controller_of(rules, path, name.removeprefix("layouts/"))
        return own or _controller_of(rules, path, "application")
    return _controller_of(rules, path, posixpath.dirname(name))


def _in_template(rules: RubyRules, path: str, name: str) -> Value:
    if component := _component(rules, path):
        if name.startswith("@"):
            return FunctionType((), rules.op_held(component.path, ("this", ("class", component.key)), name))
        found = rules.find(component, name)
        return found if any(isinstance(one, Function | FunctionType) for one in options(found)) else None
    renderers = _renderers(rules, path)
    given = [(each.path, expr) for each in renderers for key, expr in each.locals if key == name]
    is_local = bool(given) or rails.view_name(path).endswith(f"/_{name}")
    if name == "helpers":
        return FunctionType((), tagged(TEMPLATE, path))
    if not is_local and (helper := _helper(rules, path, name)):
        return helper
    if not isinstance(rules, RubyInferrer):
        return FunctionType((), None) if is_local else None
    if name.startswith("@"):
        holders = [(cls.path, ("this", ("class", cls.key))) for cls in _controllers(rules, path)]
        value = joined(rules.op_held(home, this, name) for home, this in holders)
    else:
        value = joined(rules.below.evaluate(other, expr) for other, expr in given)
    value = rules.as_named(path, value, name.removeprefix("@"))
    return FunctionType((), value) if is_telling(value) else None


def _component(rules: RubyRules, path: str) -> Instance | None:
    """Find the class whose own template this is, as a view component has one beside it."""
    found = re.search(r"(?:^|/)components/([^.]+)\..*erb$", path)
    if found is None or rails.view_name(path):
        return None
    names = (found[1], posixpath.dirname(found[1]))
    return next(filter(None, (class_of(rules.constant(path, _dotted(name))) for name in names)), None)


def _dotted(name: str) -> str:
    return camelized(name).replace("::", ".")


def _helper(rules: RubyRules, path: str, name: str) -> Value:
    """Find a helper module's method, or one that a controller shares by `helper_method`."""
    plain = cast(RubyRules, rules.peers.resolver("ruby"))
    modules: list[Instance] = []
    sharing: list[Instance] = []
    for other, (key, is_shared) in evidence(plain, _HELPER + name):
        (sharing if is_shared else modules).append(Instance(other, key))
    if sharing and len(modules + sharing) > 1:
        own = _controllers(plain, path)
        related = [cls for cls in own if any(plain.is_a(cls, base) for base in sharing)]
        modules, sharing = ([], related) if related else (modules, [] if modules else sharing)
    methods = [_defined(plain, holder, name) for holder in modules + sharing]
    found: list[Value] = [method for method in methods if method]
    return plain.choose(found) if found else None


def _defined(rules: RubyRules, holder: Instance, name: str) -> Value:
    for kin, _ in rules.ancestors(holder, ""):
        if isinstance(kin, Instance) and (found := rules.own_members(kin, name)):
            return rules.choose(found)
    return None
