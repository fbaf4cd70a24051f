"""What the annotated examples cannot say about TypeScript and JavaScript."""

import pytest

from ix_hooks.core import project
from ix_hooks.graph.facts import POSITIONAL, REST
from ix_hooks.graph.index.extract import extract_file
from ix_hooks.graph.index.parsing import facts_of
from ix_hooks.graph.index.update import update
from ix_hooks.graph.languages.syntax import TOO_DEEP
from ix_hooks.graph.link.linker import Linker, with_directories
from tests.support.graphs import exported


class Project:
    """Links files without a database."""

    root_name = "project"

    def __init__(self, root, files):
        for path, text in files.items():
            (root / path).write_text(text)
        self.files = {path: extract_file(str(root.resolve()), path) for path in files}
        self.paths = with_directories(files)

    def table(self, path):
        return self.files[path].table if path in self.files else None

    def providers(self, name):
        return sorted(path for path, file in self.files.items() if name in file.provides)

    def links(self, path):
        return Linker(self)((path, self.files[path].references, self.files[path].words))


def test_definitions_have_kinds_and_roles():
    source = """
        import { other } from "./other";
        const loaded = require("./other");
        export const LIMIT = 3, run = () => { const step = () => {}; let count = 0; };
        export class Shop { stock = 0; constructor() {} open = () => {}; get size() { return 0; } }
        interface Rule { applies(): boolean; name: string }
        enum Colour { Red }
        type Rules = Rule[];
        function pick(a: string): void;
        function pick(a: unknown) {}
    """
    found = {d.qualified: (d.kind, d.role, d.line) for d in facts_of("a.ts", source).definitions}
    assert found == {
        "LIMIT": ("variable", "", 4),
        "run": ("function", "", 4),
        "run.step": ("function", "local", 4),
        "Shop": ("class", "", 5),
        "Shop.constructor": ("method", "constructor", 5),
        "Shop.stock": ("field", "", 5),
        "Rule.name": ("field", "", 6),
        "Colour.Red": ("field", "", 7),
        "Shop.open": ("method", "", 5),
        "Shop.size": ("method", "", 5),
        "Rule": ("interface", "", 6),
        "Rule.applies": ("method", "", 6),
        "Colour": ("enum", "", 7),
        "Rules": ("type", "", 8),
        "pick": ("function", "", 10),
    }


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.ts", "function f(this: Date, a: string, b?: number, ...rest: string[]) {}"),
        ("a.js", "function f(a, b = 1, ...rest) {}"),
        ("a.js", "/** @param {number} [b] */\nfunction f(a, b) { return arguments[2]; }"),
    ],
)
def test_parameters_say_how_they_are_passed(path, source):
    params = facts_of(path, source).signatures["f"].params
    assert [param[1:3] for param in params] == [(POSITIONAL, False), (POSITIONAL, True), (REST, True)]


def test_a_field_takes_neither_the_key_nor_the_kind_of_another_symbol():
    source = """
        class Door { constructor() { this.open = null; } fit() { this.open = () => {}; } }
        function Card({ close: given }) { const close = () => {}; return <b />; }
    """
    kinds = {d.key: d.kind for d in facts_of("a.jsx", source).definitions if d.name in ("open", "close")}
    assert kinds == {"Door.open": "method", "Card.close": "function", "Card.close#2": "field"}


def test_a_callback_has_no_sites_of_its_own():
    facts = facts_of("a.js", "it('works', () => top());\nfunction outer() { each(() => inner()); }")
    owners = {name: sites[0][1] for (name, _, _), sites in facts.references.items()}
    assert (owners["top"], owners["inner"]) == ("", "outer")
    assert [definition.key for definition in facts.definitions] == ["outer"]


def test_only_what_is_surely_absent_is_missing(tmp_path):
    files = {
        "shop.ts": "export class Shop {}\nexport class Stall extends Map {}",
        "open.ts": "export * from 'dependency';",
        "loose.js": "exports.Cart = class {};",
        "main.ts": """
            import { Shop, Stall, gone } from "./shop";
            import { maybe } from "./open";
            import { Cart, perhaps } from "./loose";
            import "./style.css";
            new Shop().closed(new Shop().toString(), new Stall().get(), new Cart().added());
        """,
    }
    unresolved = Project(tmp_path, files).links("main.ts").unresolved
    assert {row[4:6] for row in unresolved if row[4]} == {("shop.ts", "gone"), ("shop.ts", "Shop.closed")}


def test_the_user_of_a_barrel_does_not_depend_on_all_of_it(tmp_path):
    def keys_looked_up(size):
        files = {f"m{n}.ts": f"export function f{n}() {{}}" for n in range(size)}
        files["index.ts"] = "\n".join(f"export * from './m{n}';" for n in range(size))
        files["main.ts"] = "import { f19 } from '.';\nf19();"
        links = Project(tmp_path, files).links("main.ts")
        assert links.edges[2, "f19", "call", "", "m19.ts", "f19"].certain
        return len(links.trace.packed()[0]) // 4

    assert keys_looked_up(20) == keys_looked_up(80)


@pytest.mark.parametrize("deep", ["(\n" * 5000 + "1" + ")" * 5000, "start()" + ".next()\n" * 5000], ids=len)
def test_deep_nesting_costs_one_statement(deep):
    facts = facts_of("a.ts", f"const deep = {deep};\nfunction after() {{ kept(); }}")
    assert facts.problem == TOO_DEEP
    assert "kept" in {name for name, _, _ in facts.references}


@pytest.mark.parametrize(
    "source",
    [
        "interface Box<in out T, /** why */ out U = T> {}",
        "export type * from './other';",
        "class Box { accessor size = 1 }",
        "interface Make {\n  (): void\n  /** Or this. */\n  <T>(seed: T): T\n}",
        "function f() { for (using item of items) {} }",
    ],
)
def test_syntax_that_the_grammar_lacks_is_no_error(source):
    assert facts_of("a.ts", source).problem == ""


@pytest.mark.parametrize(
    "text", ["[]", '{"name": 1, "exports": [null], "imports": "x"}', '{"name": "\\ud800"}']
)
def test_an_odd_manifest_is_harmless(tmp_path, text):
    project = Project(tmp_path, {"package.json": text, "a.js": "import x from 'x';\nimport y from '#y';"})
    assert project.files["package.json"].problem == ""
    assert project.links("a.js").edges == {}


UNTYPED = {
    "parts.js": "export class Engine { spin() {} }\nexport class Wheel { spin() {} }\n",
    "driver.js": "export function drive(part) { part.spin(); }\n",
    "fitter.js": "export function fit(part) { part.spin(); }\n",
    "shop.js": 'import { Wheel } from "./parts";\nimport { fit } from "./fitter";\nfit(new Wheel());\n',
    **dict.fromkeys(
        ("trip.js", "trip.test.js"),
        """import { Engine, Wheel } from "./parts";
        import { drive } from "./driver";
        function go() { drive(new Engine()); /* more */ }
        """,
    ),
}


@pytest.mark.parametrize(
    ("path", "code", "linked", "driven"),
    [
        ("trip.js", "const wheel = new Wheel(); log(wheel);", 1, [1]),
        ("trip.js", "drive(new Wheel());", 2, [1, 2]),
        ("trip.test.js", "drive(new Wheel());", 1, [1]),
    ],
    ids=["a changed body", "a new argument", "a call in a test"],
)
def test_an_edit_relinks_only_the_functions_that_it_reaches(box, path, code, linked, driven):
    repo = box.repo(UNTYPED, git=False)
    update(project.Project(str(repo.path)))
    repo.write({path: UNTYPED[path].replace("/* more */", code)})
    assert update(project.Project(str(repo.path))).linked == linked
    edges = [row for row in exported(repo.path) if row["type"] == "edge" and row["file"] == "driver.js"]
    assert sorted(edge["target_line"] for edge in edges if edge["confidence"] == "likely") == driven
