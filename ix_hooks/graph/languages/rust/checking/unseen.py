"""What may provide a name to Rust code out of the graph's sight: macros, and the traits of dependencies."""

import os
import re
from collections.abc import Callable
from functools import cache, cached_property
from itertools import pairwise
from posixpath import basename

from tree_sitter import Node

from ix_hooks.core import git
from ix_hooks.graph.facts import IMPORT
from ix_hooks.graph.languages.common.names import words
from ix_hooks.graph.languages.rust import names
from ix_hooks.graph.languages.rust.checking import items
from ix_hooks.graph.languages.rust.linking.rules import RustResolver
from ix_hooks.graph.link.values import Foreign, Function, Instance, Missing, Module, Value, options
from ix_hooks.graph.verify.checker import found_in
from ix_hooks.graph.verify.checkout import overlooked
from ix_hooks.graph.verify.world import World

# Names from dependencies that give no method to other types than those which implement them.
_NOT_BLANKET = words(
    "Args Deserialize Deserializer Error Parser Result Serialize Serializer Subcommand ValueEnum"
)
_STANDARD_MODULES = words(
    "cmp collections env fmt fs io iter mem ops path process ptr slice sync thread time"
)
# Imports that may bring methods for every type there is.
_FOR_ANY_TYPE = re.compile(
    r"\*|Ext|Also|Any|Apply|Cast|Colori|Conv|Downcast|Instrument|Into|Paint|Pipe|Tap|With"
)
# Traits that dependencies do not build on.
_NO_BOUNDS = words("Clone Copy Debug Default Drop Eq From FromStr Ord PartialEq PartialOrd TryFrom")
_TYPE_ITEMS = ("struct_item", "enum_item")


class Unseen:
    def __init__(self, world: World, resolver: RustResolver, tree: Callable[[str], Node]) -> None:
        self._world, self._resolver, self._tree = world, resolver, tree
        self._foreign_traits = cache(self._find_foreign_traits)

    @cached_property
    def unparsed_words(self) -> set[str]:
        """Collect the words of the files that the grammar could not read in full."""
        files = (path for path in self._world.unsound() if path.endswith(".rs"))
        return {word for path in files for word in found_in(r"\w+", self._world.text(path))}

    def may_be_file(self, file: str) -> bool:
        """Tell whether a module's file is there though it is not indexed, or will be once it is built."""
        root = self._world.root
        places = (file, f"{file.removesuffix('.rs')}/mod.rs")
        if any(os.path.lexists(os.path.join(root, each)) or git.ignores(root, each) for each in places):
            return True
        return not overlooked(root).absent.isdisjoint(places)

    def may_be_crate(self, path: str, name: str) -> bool:
        """Tell whether a name may be a dependency's library, which need not be called as its package is."""
        if not name.islower() or name in _STANDARD_MODULES:
            return False
        if any(each.endswith((f"/{name}.rs", f"/{name}/mod.rs")) for each in self._world.paths):
            return False
        manifest = self._resolver.manifest(path)
        return name == "test" or not manifest or bool(self._resolver.listed(manifest, names.DEPENDENCIES))

    def may_be_generated(self, scope: Module, name: str) -> bool:
        """Tell whether a macro, an attribute or a derive may write an item that a scope would have."""
        for path in self._resolver.lookups.providers(names.in_macro(name)):
            if name in found_in(r"macro_rules!\s*(\w+)", self._world.text(path)):
                return True
        if any(
            self._invokes_foreign_macro(each) for each in self._globbed(scope) if isinstance(each, Module)
        ):
            return True
        for path in self._files_in_sight(scope):
            if any(name in each for each in found_in(r"#\[[^]]*", self._world.text(path))):
                return True
            for item in items.items(self._tree(path)):
                is_derived = items.may_add_items(item) and (
                    name[:1].isupper() or _loosely(items.name_in(item)) in _loosely(name)
                )
                if is_derived or (items.is_rewritten(item) and _may_name(item, name)):
                    return True
        return False

    def _invokes_foreign_macro(self, scope: Module) -> bool:
        """The linker goes by a macro's name alone, which one of the project's may share."""
        invoked = self._resolver.listed(scope.path, names.unexpanded(scope.name))
        return any(
            not isinstance(self._resolver.denote(scope.path, expr), Function)
            for name, _, expr in self._world.references(scope.path)
            if name in invoked and expr and names.MACROS in expr[2:3]
        )

    def may_be_stand_in(self, path: str, home: Module, key: str = "") -> bool:
        """Tell whether `cfg` may give a file something else, as a dependency's, for a module or its type."""
        item = items.item_called(self._tree(home.path), key, *_TYPE_ITEMS) if key else None
        if item and items.is_conditional(item):
            return True
        own = self._resolver.ancestry(Module("", path))
        for inner, outer in pairwise(self._resolver.ancestry(home)):
            if inner in own:
                break
            name = inner.name or basename(inner.path.removesuffix(".rs").removesuffix("/mod"))
            declaration = items.item_called(self._tree(outer.path), name, "mod_item")
            if not declaration or (outer.path != inner.path and items.is_conditional(declaration)):
                return True
        return False

    def _files_in_sight(self, scope: Module) -> set[str]:
        return {module.path for module in self._globbed(scope) if isinstance(module, Module)}

    def _globbed(self, scope: Module) -> list[Value]:
        """List a scope, the blocks around it, and all that their globs lead to."""
        resolver = self._resolver
        found: list[Value] = [*resolver.scopes(scope)]
        for module in found:
            if not isinstance(module, Module):
                continue
            for glob in resolver.listed(module.path, names.globs(module.name)):
                source = resolver.contents(
                    resolver.imported(module, glob.partition(" ")[2], names.TYPES, True)
                )
                found += [each for each in options(source) if each not in found]
        return found

    def may_extend(self, scope: Module, owner: Instance) -> bool:
        """Tell whether a dependency's trait that is in scope may give methods to one of the project's types.

        It does so for all types, or for those that have some other trait from outside.
        """
        traits = self._foreign_traits(scope)
        if not traits or any(map(_FOR_ANY_TYPE.search, traits)):
            return bool(traits)
        item = self.plain_item(owner)
        if not item:
            return True
        outside = (each for each in self._resolver.implemented(owner) if not isinstance(each, Instance))
        return not _NO_BOUNDS.issuperset(
            {*items.derives(item), *(getattr(each, "name", "") for each in outside)}
        )

    def _find_foreign_traits(self, scope: Module) -> set[str]:
        """Collect the imports from dependencies that may be traits. A star stands for a glob."""
        found = {"*" for each in self._globbed(scope) if _is_unknown(each)}
        for path in self._files_in_sight(scope):
            for name, relation, expr in self._world.references(path):
                if relation != IMPORT or not name[:1].isupper() or name in _NOT_BLANKET:
                    continue
                is_foreign = any(map(_is_unknown, options(self._resolver.denote(path, expr))))
                if is_foreign and not _is_type(name, self._world.text(path)):
                    found.add(name)
        return found

    def plain_item(self, owner: Instance) -> Node | None:
        """Find a struct or an enum, if its fields and variants are those that are written."""
        item = items.item_called(self._tree(owner.path), owner.key, *_TYPE_ITEMS)
        if item is None or items.is_rewritten(item) or not self._world.is_sound(owner.path):
            return None
        return item

    def may_dereference(self, owner: Instance, item: Node) -> bool:
        """Tell whether a macro may implement `Deref` for a type, which gives it another's fields."""
        if any("Deref" in each for each in items.derives(item)) or "deref" in self.unparsed_words:
            return True
        macros = [macro for _, macro in self._resolver.offers(names.given_to_macros(items.name_in(item)))]
        return self._resolver.may_define(macros, "deref") or self._resolver.can_dereference(owner)


def _may_name(item: Node, name: str) -> bool:
    """Tell whether an attribute macro on an item may write another. One on a function names it after that."""
    if item.type != "function_item":
        return True
    return _loosely(items.name_in(item)) in _loosely(name) or name in " ".join(items.attributes(item))


def _loosely(name: str) -> str:
    return name.replace("_", "").lower()


def _is_unknown(imported: Value) -> bool:
    if isinstance(imported, Foreign):
        return imported.name.partition("::")[0] != "std"
    return imported is None or isinstance(imported, Missing)


def _is_type(name: str, code: str) -> bool:
    """Tell whether a file uses a name as no trait can be used: as a value's type, or to make a value."""
    before = r"->\s*|&(?:'\w+ )?(?:mut )?|\b(?:Option|Vec|Arc|Result)<|\b[a-z]\w*: "
    return bool(re.search(rf"(?:{before}){name}\b(?!::)|\b{name}::new\(", code))
