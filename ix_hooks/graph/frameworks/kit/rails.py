"""How Rails finds a controller, an action and a template by their names.

`rails_views` leaves the evidence. Names are compared as `inflection.folded` spells them.
"""

import posixpath
import re

from ix_hooks.graph.facts import EVIDENCE
from ix_hooks.graph.frameworks.kit.inflection import folded
from ix_hooks.graph.languages.common.names import nearest
from ix_hooks.graph.languages.ruby.rules import RubyRules
from ix_hooks.graph.link.values import Function, Instance, Union, Value, either, likely, options

USE_OF_RAILS = re.compile(
    rb"\bRails::(?:Application|Engine)\b|\bAction(?:Controller|Mailer)::(?:Base|API)\b|\.routes\.draw\b"
)
# Topics of evidence: these and a controller's or mailer's name, or a template's. Each item is a key.
CLASS, VIEW = "rails class ", "rails view "
RENDERING_CLASSES = ("Controller", "Mailer")
_VIEWS = re.compile(r"(?:^|/)views/")


def _nearest_keys(rules: RubyRules, path: str, topic: str) -> list[tuple[str, str]]:
    files = nearest(path, rules.lookups.providers(EVIDENCE + topic))
    return [(file, key) for file in files for (key,) in rules.listed(file, EVIDENCE + topic)]


def class_named(rules: RubyRules, path: str, name: str) -> Instance | None:
    """Find a controller or a mailer by a name such as `admin/users_controller`."""
    found = _nearest_keys(rules, path, CLASS + folded(name))
    named = [each for each in found if folded(each[0]).endswith(f"{folded(name)}/rb")]
    return Instance(*(named or found)[0]) if found else None


def view_name(path: str) -> str:
    """Name a template as `render` does, but with a partial's underscore. It is empty outside `views`."""
    folders = _VIEWS.split(path, 1)
    if len(folders) == 1:
        return ""
    folder, file = posixpath.split(folders[1])
    return posixpath.join(folder, file.partition(".")[0])


def view_topic(name: str) -> str:
    folder, stem = posixpath.split(name)
    return posixpath.join(folded(folder), stem)


def templates(rules: RubyRules, path: str, name: str, prefixes: list[str]) -> list[Function]:
    """Find a template in all its formats, in the first of some folders that has it."""
    for prefix in prefixes:
        if found := _nearest_keys(rules, path, VIEW + view_topic(posixpath.join(prefix, name))):
            return [Function(*each) for each in found]
    return []


def prefixes_of(rules: RubyRules, cls: Instance) -> list[str]:
    """List the folders in which a controller or a mailer looks for templates: its own, then its bases'."""
    names = [rules.full_name(kin) for kin in rules.lineage(cls) if isinstance(kin, Instance)]
    return [folded(name.removesuffix("Controller")) for name in names if name.endswith(RENDERING_CLASSES)]


def proven_or_likely(found: Value) -> Value:
    """Take a lone method that only a dependency's mixin could hide as likely. Anything else is nothing."""
    methods = [option for option in options(found) if isinstance(option, Function)]
    if len(methods) != 1:
        return None
    return likely(methods[0]) if isinstance(found, Union) else found


def action_of(rules: RubyRules, controller: Instance, action: str) -> Value:
    """Find an action's method, or else the templates that stand for it."""
    if method := proven_or_likely(rules.find(controller, action)):
        return method
    return either(templates(rules, controller.path, action, prefixes_of(rules, controller)))
