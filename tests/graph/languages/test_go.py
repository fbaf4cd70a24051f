"""What the annotated examples cannot show."""

import pytest

from ix_hooks.graph.facts import POSITIONAL, REST, pack_table
from ix_hooks.graph.index.parsing import facts_of
from ix_hooks.graph.languages.syntax import TOO_DEEP
from ix_hooks.graph.link.edges import Links
from ix_hooks.graph.link.linker import resolver_for, with_directories


class InMemory:
    root_name = "project"

    def __init__(self, files):
        self.facts = {path: facts_of(path, text) for path, text in files.items()}
        self.paths = with_directories(files)

    def table(self, path):
        return pack_table(self.facts[path]) if path in self.facts else None

    def providers(self, name):
        return sorted(path for path, facts in self.facts.items() if name in facts.provides)


def linked(code):
    files = {"go.mod": "module a.org/m", "lib/lib.go": "package lib", "main.go": f"package main\n{code}"}
    source = InMemory(files)
    links = Links("main.go")
    links.add(resolver_for("go", source), source.facts["main.go"].references, [])
    return links


@pytest.mark.parametrize(
    ("code", "missing"),
    [
        ("func f() { gone() }", {("main.go", "gone")}),
        ('import "a.org/m/lib"\nfunc f() { lib.Gone() }', {("lib/lib.go", "Gone")}),
        ('import _ "a.org/m/gone"', {("gone/", "")}),
        ("type T struct{}\nfunc f() { T{Old: 1}.Gone() }", {("main.go", "T.Old"), ("main.go", "T.Gone")}),
        ('import "bufio"\ntype T struct{ bufio.Reader }\nfunc f(t T) { t.Peek(1) }', set()),
        ('import "bufio"\ntype T bufio.ReadWriter\nfunc f(t T) { t.Peek(1) }', set()),
        ('import . "b.org/matchers"\nfunc f() { Expect(1) }', set()),
        ('import "b.org/client-golang"\nfunc f() { sdk.Dial() }', set()),
        ('import _ "a.org/m/v2/lib"', set()),
        ("func f() { n, := := 1; print(gone) }", set()),
        ('import "C"\nfunc f(err error) { C.free(nil); clear(nil); err.Error() }', set()),
    ],
)
def test_only_what_is_really_absent_is_missing(code, missing):
    assert {row[4:6] for row in linked(code).unresolved if row[4]} == missing


def test_parameters_leave_out_the_receiver():
    facts = facts_of("a.go", "package a\nfunc (t T) Log(level, depth int, parts ...any) {}")
    assert [param[:3] for param in facts.signatures["T.Log"].params] == [
        ("level", POSITIONAL, False),
        ("depth", POSITIONAL, False),
        ("parts", REST, True),
    ]


def test_deep_nesting_loses_only_its_statement():
    facts = facts_of("a.go", f"package a\nfunc f() {{\n_ = {'(' * 5000}1{')' * 5000}\nafter()\n}}")
    assert facts.problem == TOO_DEEP
    assert ("after", "call", ("global", "after")) in facts.references


@pytest.mark.parametrize(
    "statement", ["_ = 1" + " + 1" * 3000, "if true {} else " * 3000 + "{}"], ids=["sum", "if"]
)
def test_long_chains_are_not_deep(statement):
    assert not facts_of("a.go", f"package a\nfunc f() {{\n{statement}\n}}").problem


def test_declarations_that_need_themselves_end():
    code = "type A B\ntype B A\ntype C struct{ *C }\nvar x, y = y, x\nfunc g() {}\n"
    links = linked(code + "func f(a A, c C) { a.M(); c.M(); x.M(); g() }")
    assert [edge[1] for edge in links.edges if edge[2] == "call"] == ["g"]


def test_a_type_is_not_tried_against_every_interface_with_its_method_names():
    code = "package m\ntype T{0} struct{{}}\ntype I{0} interface{{ Get() T{0} }}\nfunc (T{0}) Get() T{0}"

    def links_among(count):
        source = InMemory({"go.mod": "module m"} | {f"f{n}.go": code.format(n) for n in range(count)})
        links = Links("f0.go")
        links.add(resolver_for("go", source), {}, ["T0"])
        return links

    few, many = links_among(50), links_among(100)
    assert many.overrides == {(("f0.go", "T0.Get"), ("f0.go", "I0.Get"))}
    assert len(many.trace.packed()[0]) == len(few.trace.packed()[0])
