"""A `.vue` file: its options or its `<script setup>`, and which names its template sees.

It reads `<script setup>` and its macros, the options, mixins, `v-for`, `v-if`, scoped slots, refs, filters,
directives, `globalProperties` and Pinia's stores. A tag, in either case, may be imported, be in `components`
or `GlobalComponents`, or be given to `app.component`. These give likely edges: `$root`, `$parent`,
`app.mixin`, a mixin's host, and a file in `components` where names are registered in a loop.

Not resolved: events, `provide` and `inject` by a string, Vuex, `<component :is>` as a tag, props that another
file's object declares, templates in strings or HTML pages, and the decorators of class components.

Tried on louislam/uptime-kuma, monicahq/monica, go-vikunja/frontend, PanJiaChen/vue-element-admin and
filebrowser/filebrowser.
"""

from functools import cached_property, partial

from tree_sitter import Node

from ix_hooks.graph import facts as f
from ix_hooks.graph.facts import Expr, Signature, union
from ix_hooks.graph.languages import syntax
from ix_hooks.graph.languages.common.names import words
from ix_hooks.graph.languages.syntax import children, line, span, text
from ix_hooks.graph.languages.typescript import keys
from ix_hooks.graph.languages.typescript.components import entries
from ix_hooks.graph.languages.typescript.components.applications import ApplicationReader
from ix_hooks.graph.languages.typescript.components.markup.elements import Element, Part, Role, camel_case
from ix_hooks.graph.languages.typescript.components.options import Instance, is_required
from ix_hooks.graph.languages.typescript.components.reader import component_name
from ix_hooks.graph.languages.typescript.components.template import TemplateReader
from ix_hooks.graph.languages.typescript.literals import label_and_value
from ix_hooks.graph.languages.typescript.scopes import (
    Binding,
    Field,
    Frame,
    Scope,
    field,
    first_child,
    has_token,
    name_of,
    unwrapped,
)

# All that a template sees of JavaScript's own.
_GLOBALS = words("""
    Array BigInt Boolean Date Error Infinity Intl JSON Map Math NaN Number Object RegExp Set String Symbol
    console decodeURI decodeURIComponent encodeURI encodeURIComponent isFinite isNaN parseFloat parseInt
    require""")
# In the outermost scope of the template, and so in sight of all its code.
_IN_TEMPLATE = "<template>"
_MACROS = ("defineProps", "withDefaults", "defineModel", "defineExpose", "useTemplateRef")


class VueReader(TemplateReader, ApplicationReader):
    # Whether the template sees the instance and not the script, and whether that is a class of the script's.
    _has_options = _is_class = False
    # How many loops, and how many components' tags, are around the element in hand.
    _loops = _tags = 0

    @cached_property
    def _instance(self) -> Instance:
        return Instance(self.key, ("self", self.key), self.key, is_own=True)

    def define_component(self, statements: list[Node]) -> str:
        for node in statements:
            declaration = node.child_by_field_name("declaration")
            if declaration and declaration.type == "class_declaration" and has_token(node, "default"):
                self._has_options = self._is_class = True
                return text(declaration.child_by_field_name("name"))
        key = super().define_component(statements)
        self.facts.signatures[key] = Signature(flags=(entries.VUE,))
        self.classes.add(key)
        self.register(entries.FILE, component_name(self.path), ("class", key))
        return key

    def _export_default(self, value: Node, whole: Node) -> None:
        """Read the options. They may be given to the likes of `defineComponent`, or come from elsewhere."""
        self._has_options = not any(script.is_instance for script in self.markup.scripts)
        frame, self.frame = self.frame, Frame(self.scope, self.key, self.key, False)
        options = unwrapped(value)
        while options and options.type in ("call_expression", "as_expression", "satisfies_expression"):
            options = unwrapped(first_child(options.child_by_field_name("arguments") or options))
        if options and options.type == "object":
            self.literals[options.id] = partial(self.options, instance=self._instance)
            self.value(value)
            if value.type == "call_expression" and "mixins(" in text(value.child_by_field_name("function")):
                self.inherit(self._instance, None)
        else:
            self.inherit(self._instance, ("instance_of", self.value(value)))
        self.frame = frame

    # `<script setup>`.

    def holds_props(self, value: Node) -> bool:
        return text(value.child_by_field_name("function")) in ("defineProps", "withDefaults")

    def props_type(self, value: Node, annotation: Node | None, pattern: Node) -> Expr:
        return self.value(value)

    def read_call_expression(self, node: Node, expected: Expr) -> Expr:
        function = node.child_by_field_name("function")
        macro = text(function) if function and function.type == "identifier" else ""
        if macro not in _MACROS or self.frame.is_local:
            return super().read_call_expression(node, expected)
        args = children(node.child_by_field_name("arguments"))
        first, declared = next(iter(args), None), first_child(node.child_by_field_name("type_arguments"))
        match macro:
            case "defineProps":
                return self._define_props(first, declared)
            case "withDefaults":
                props = self.value(first)
                for defaults in args[1:]:
                    self.value(defaults, props)
                    self._note_defaults(defaults)
                return props
            case "defineModel":
                return self._define_model(node, args, declared)
            case "useTemplateRef":
                named = ("member", ("member", self._instance.this, "$refs"), name_of(first))
                return ("external", "vue.Ref", self.annotation(declared) or named)
        self.inherit(self._instance, self.value(first), is_first=True)
        return None

    def _note_defaults(self, defaults: Node) -> None:
        parts = children(defaults) if defaults.type == "object" else [defaults]
        names = (name_of(label_and_value(part)[0]) or entries.ANY_PROP for part in parts)
        self.facts.append(self.key + entries.DEFAULTED, *names)

    def _take_prop(self, label: Node, target: Node, props: Expr) -> None:
        if target.type.endswith("assignment_pattern"):
            self.facts.append(self.key + entries.DEFAULTED, name_of(label))
        super()._take_prop(label, target, props)

    def _define_props(self, runtime: Node | None, declared: Node | None) -> Expr:
        if runtime:
            props = self.runtime_props(runtime, self._instance)
        else:
            props = self.add_props(self.keep(self.annotation_for(self.key, declared)))
        self.inherit(self._instance, props, is_first=True)
        return props

    def _define_model(self, call: Node, args: list[Node], declared: Node | None) -> Expr:
        name = "modelValue"
        if args and args[0].type == "string":
            name = camel_case(name_of(args.pop(0)))
        options = self.value(next(iter(args), None))
        held = self.annotation(declared) or ("prop_type", options)
        holder = self.new_props()
        self.names[f"{holder}.{name}"] = field(held)
        if args and is_required(args[0]):
            self.facts.append(holder + keys.REQUIRED, name)
        self.fields[f"{holder}.{name}"] = Field(self.key, name, line(call), span(call), False)
        self.inherit(self._instance, ("object", holder), is_first=True)
        return ("external", "vue.Ref", held)

    # The template.

    def template(self) -> None:
        self.scope = self._template = Scope(None if self._has_options else self.top)
        self.scope.names[_IN_TEMPLATE] = Binding(None)
        super().template()

    def _is_in_template(self) -> bool:
        return super().lookup(_IN_TEMPLATE) is not None

    def lookup(self, name: str) -> Binding | None:
        """In the template, a name that nothing binds is a member of the instance."""
        binding = super().lookup(name)
        if binding or name in _GLOBALS or not self._is_in_template():
            return binding
        if name.startswith(keys.TYPE):
            return self.top.names.get(name)
        expr = ("member", self._instance.this, name) if self._has_options else ("in_template", name)
        binding = self._template.names[name] = Binding(expr, is_symbol=True)
        return binding

    def _name(self, node: Node, relation: str) -> Expr:
        """The template unwraps the refs that the script has at its top level."""
        found = super()._name(node, relation)
        if found and relation == f.VALUE and self._is_in_template():
            binding = self.lookup(text(node))
            if binding and binding.is_symbol and not self._has_options:
                return ("unref", found)
        return found

    def read_binary_expression(self, node: Node, expected: Expr) -> Expr:
        """Read `price | euros` and `price | rounded(2)`, which are Vue 2's filters."""
        right = node.child_by_field_name("right")
        name = right and (right.child_by_field_name("function") or right)
        is_filter = syntax.operator(node) == "|" and self._has_options and self._is_in_template()
        if not is_filter or not right or not name or name.type != "identifier":
            return super().read_binary_expression(node, expected)
        self.value(node.child_by_field_name("left"))
        self.value(right.child_by_field_name("arguments"))
        self.refer(name, f.CALL, ("asset", entries.FILTER, text(name)[0].upper() + text(name)[1:]))
        return None

    def item_of(self, items: Expr) -> Expr:
        return ("looped", items)

    def tag(self, element: Element, name: Node) -> Expr:
        if name.type != "identifier":
            return super().tag(element, name)
        spelled = text(name)
        found = self._asset(entries.TAG, spelled, (spelled, spelled[0].lower() + spelled[1:]), line(name))
        if self._tags == 1:
            registered = self.names.get(f"{self.key}.{entries.local(entries.TAG, spelled)}")
            for word in self._words_for(registered or found)[:1] or [spelled]:
                self.facts.testify(entries.CHILDREN + word, found)
        return found

    def directive(self, part: Part) -> None:
        self._asset(entries.DIRECTIVE, part.name, (f"v{part.name}",), part.line)

    def _asset(self, kind: str, name: str, variables: tuple[str, ...], number: int) -> Expr:
        """Note the use of what is one of the script's `variables`, or else is registered under a name."""
        found: Expr = ("asset", kind, name)
        for variable in variables if self._is_class or not self._has_options else ():
            binding = self.top.names.get(variable)
            if binding and (variable == variables[0] or self._may_be_component(binding)):
                name, found = variable, binding.expr
                break
        self.facts.refer(name, f.CALL, found, number, self.frame.owner)
        return found

    def _may_be_component(self, binding: Binding) -> bool:
        """Tell `import draggable` from `const modal = ref()`, which `<modal>` does not mean."""
        held = self.origin(binding.expr)
        return bool(held and held[0] == "imported")

    def _element(self, element: Element, parent: Expr) -> None:
        if element.tag == "component" and not self._tags:  # which may be any that the script imports
            imports = [held for held in map(self.names.get, self.top.names) if held and held[0] == "imported"]
            self.facts.testify(entries.CHILDREN, *(held for held in imports if keys.TYPE not in held[2]))
        around = self._loops, self._tags
        self._loops += len(element.having(Role.LOOP))
        self._tags += bool(element.component or element.tag == "component")
        super()._element(element, parent)
        self._loops, self._tags = around

    @cached_property
    def _refs(self) -> str:
        holder, found = self.new_object(self.key)
        self.leave_open(holder)
        self.names[f"{self.key}.$refs"] = field(found)
        return holder

    def template_ref(self, part: Part, component: Expr, element: Element) -> None:
        held: Expr = ("instance_of", component) if component else ("external", "HTMLElement")
        if element.tag == "component":
            held = None
        if self._loops:
            held = ("external", "Array", held)
        entry = f"{self._refs}.{part.name}"
        if other := self.names.get(entry):
            held = union((other[2], held))
        self.names[entry] = field(held)
        binding = None if self._has_options else self.top.names.get(part.name)
        if binding:
            self.facts.refer(part.name, f.VALUE, binding.expr, part.line, self.frame.owner)
            match self.names.get(part.name):
                case ("variable", key, ("call", callee, (), *args)) if set(args) <= {("null",)}:
                    self.names[part.name] = ("variable", key, ("template_ref", callee, ("name", entry)))
