"""A slip is found on its line, and what any version of a language accepts is none."""

import pytest

from ix_hooks.graph.index.parsing import facts_of
from ix_hooks.graph.verify.syntax import syntax_errors


class Grammars:
    """Stands for a project that has no graph."""

    def version(self, path, data):
        return facts_of(path, data.decode())


class GrammarsWithGaps:
    """Rejects every file, so that only the search of the tokens decides."""

    problem = "syntax error"

    def version(self, path, data):
        return self


def errors(path, after, before="", index=Grammars):
    found = syntax_errors(index(), {path: (before.encode(), after.encode())})
    return [(each.line, each.problem.removeprefix("does not parse: ")) for each in found]


NEWER_PYTHON = """\
lazy import json
type Pair[T: (int, str) = int, *Ts = *tuple[int], **P = [int]] = tuple[T, T]
class Box[
    T,  # what it holds ]
]:
    async def get[U: "list[U]"](self, rows: U) -> U:
        try:
            return f"{rows["a"]!r:>{await self.width()}} {"\\n".join(rows) = } {{ \\N{BULLET} {
                rows  # a comment
            }"
        except KeyError, IndexError:
            return t"{rows}" rt'\\d{rows:%H}'
flat = [*row for row in rows], {**row for row in rows}
"""

VALID = {
    "a.py": NEWER_PYTHON,
    "cells.py": "# %%\n%matplotlib inline\n!pip list\n",
    "a.ts": """\
#!/usr/bin/env node
import defer * as lazy from "./lazy" with { type: "json" };
import source wasm from "./a.wasm"
import type Old = require("old");
export type * as all from "./all"
const real = await load<typeof import("./real")>()
type Shape<in out T = { a: 1
  b: 2 }> = { new: T; if(): void
  <U>(value: U): U
  [key: string]: [first: T, ...rest: T[]] }
@sealed export abstract class Box<const T> extends mixin(Base) implements A, B {
  @Input() @a.b() accessor size!: number
  static async *[Symbol.iterator]() { await using file = open(); for await (const x of y) z() }
  delete<K>(key: K): asserts key is string {}
  constructor(@Inject(X) private readonly x: X,) { super() }
}
if (a) /[/(']/.test(`${b ? `}` : "{"}`)
const [, , third] = <any>[a! / 2, b.return / 2, { in: 1, get a() { return 1 }, class: 2 } satisfies C]
do x++; while (a) run()
switch (a) { case 1: { b; c } default: { d; e } }
""",
    "a.tsx": """\
const same = <T,>(value: T) => value
let pick: <T>(value: T) => T
const page = <List<Row> {...rest} a="it's
  long" /* c */ b=<i/> on:tap={() => a < b}>don't (stop {/* none */}<></>{a && <b>(x)</b>}</List>
""",
    "flow.js": "// @flow\nopaque type A = {| +a: ?string |};\n",
    "babel.jsx": "const a = <p>a > b }</p>\n",
    "a.go": """\
package a

import (
	. "fmt"
	_ "embed"
)

type Set[K comparable, V ~int | ~string] = map[K]V
type Row struct {
	a, b []int `json:"a"`
	*Base "tag"
}

func (s *Store[K]) Map[V any](f func(a, b K) V, rest ...V) (out <-chan V, err error) {
	p := new(1 + size())
	if ; p != nil {
	} else if x := (Row{}); ok {
	}
	for _, each := range []struct{ a int }{{1}, {
		2,
	}} {
		switch v := each.(type) {
		case int:
			goto done
		}
	}
done:
	return func() []int {
		return nil
	}(), '"'
}
""",
    "A.java": '''\
import module java.base;
import static a.B.*;
sealed interface Shape permits A, B {}
non-sealed class A<T extends B & C> implements Shape {
    @interface Tag { int[] sizes() default {1, 2,}; }
    enum Kind { ONE { void f() {} }, TWO }
    record Point(int x, @Tag(sizes = {1}) int y) { Point {} }
    A(Outer Outer.this, String @Tag [] names, int... rest) throws E { int a = 1; super(a); }
    int size(Object o) {
        if (o instanceof Outer.Point(int x, var y) && x > 0) return (int) x;
        try (var a = open(); B b = open()) { list.toArray(String[]::new); } catch (A | B _) {}
        return switch (o) {
            case A _, B _ when ready() -> throw new E("""
                a "quoted" { text""");
            case final String s -> '"';
            case null, default -> { yield (a) + new int[] {1}.length; }
        };
    }
}
void main() {}
''',
    "a.rs": """\
extern crate alloc;
/* a /* nested */ ( comment */
unsafe extern "C" { pub safe fn f(a: &'static dyn A, ...); }
macro_rules! odd { ($($a:tt)*) => { a b , , = } }
#[route(GET "/a")] pub(crate) const fn f<'a>(a: &'a str) -> impl A + use<'a> {
    let Some(b) = &raw const a else { return };
    'outer: loop { if let A = b && let C = r#"a " ("# { break 'outer '(' } }
    html! { <a b c> };
    async || 1..=2
}
""",
    "a.kt": 'val `a (b` = "${f("}")} $a" + $$"${" + """\\${a}""""\n/* a /* b */ ( */\n',
    "a.cs": """\
#region it's (open
class A {
#if NEW
    void F(int[,,] a) {
#else
    void F() {
#endif
        var b = $"{a:0'0} {{ {(c ? "}" : '"')}" + @"a\\"" (" + $$\"\"\"{ " {{d}}\"\"\";
    }
}
""",
    "a.c": """\
#ifdef __cplusplus
extern "C" {
#endif
#if 0
it's not code (
#endif
int a = 1'000, b = '(';
#if defined(__cplusplus)
}
#endif
""",
    "a.php": """\
<p>it's (</p><?php if ($a): ?>(<?php endif; // a ( ?>
<?php
#[Route('/a')] function f(): int { return match ($a) { 1 => "{$b["c"]} (" }; }
[, , $c] = (array) <<<TEXT
  it's (
  TEXT;
class A { public private(set) int $a { get => $this->{'b'}; } }
""",
    "a.vue": '<template><p>a < b<br><A v-for="(a, i) in b" @tap="c; d" /></p></template>',
    "a.svelte": "{#each a as b, i (b.id)}<li>{b}{:else}<A {...c} />{/each}",
    "a.astro": "---\nconst a = [1]\n---\n{a.map((b) => <li>it's {b}</li>)}",
    "tsconfig.app.json": '{\n  // a comment\n  "a": ["//", 1,], /* b */\n}',
    ".vscode/settings.json": '{"a": 1,}',
    "tool.json": '// its reader takes comments\n{"a": 1}',
    "marked.json": '\ufeff{"a": 1}',
    "blank.json": "\n",
    "lines.json": '{"a": 1}\n\n{"a": 2}\n',
    "a.toml": 'a = {\n  b = "\\e\\x41 }", # c\n  d = { e = 07:30, },\n}\nf = 2020-01-01T07:30+01:00\n',
    "a.ipynb": '{"cells": [{"cell_type": "code", "source": ["%time a\\n", "pip install b\\n", "await c"]}]}',
}


@pytest.mark.parametrize("path", VALID)
def test_what_some_version_accepts_is_no_break(path):
    assert errors(path, VALID[path], index=GrammarsWithGaps) == []


@pytest.mark.parametrize(
    ("path", "right", "wrong", "line", "problem"),
    [
        ("a.py", "        try:", "         try:", 11, "unindent"),
        ("a.py", "self.width()", "self.width(", 8, ""),
        ("a.py", "join(rows)", "join(rows rows)", 8, "invalid syntax"),
        ("a.py", "IndexError:", "IndexError as error:", 11, "parenthesized"),
        ("a.py", "int, *Ts", "int,, *Ts", 2, "invalid syntax"),
        ("a.ts", "{ super() }", "{ super( }", 15, "`(` is never closed"),
        ("a.ts", '"./all"', '"./all', 5, "a string is never closed"),
        ("a.ts", "{ in: 1, get", "{ in: 1 get", 18, "missing between `1` and `get`"),
        ("a.tsx", "</List>", "</Lists>", 3, "<List> is not closed before </Lists>"),
        ("a.go", "\t\t2,\n", "\t\t2\n", 20, "a `,` is missing after `2`"),
        ("a.go", "\t\t\tgoto done\n\t\t}\n", "\t\t\tgoto done\n", 22, "`{` is never closed"),
        ("a.go", "} else if", "}\n\telse if", 18, "`else` must follow"),
        ("A.java", "int a = 1;", "int a = 1", 8, "missing between `1` and `super`"),
        ("A.java", "new);", "new)", 11, "a `;` is missing after `)`"),
        ("a.rs", "dyn A, ...", "dyn A,, ...", 3, "`,` cannot stand here"),
        ("a.kt", 'f("}")', 'f("}"', 1, "`(` is never closed"),
        ("a.cs", "    }\n", "", 6, "`{` is never closed"),
        ("a.c", "b = '('", "b = (", 7, "`(` is never closed"),
        ("a.php", "'b'};", "'b'", 7, "never closed"),
        ("a.vue", "c; d", "c(; d", 1, "`(` is never closed"),
        ("a.vue", " /></p>", "></p>", 1, "<A> is never closed"),
        ("a.svelte", "{/each}", "", 1, "{#each} is never closed"),
        ("a.astro", "[1]", "[1", 2, "`[` is never closed"),
        ("tsconfig.app.json", '"//", 1', '"//" 1', 3, "a `,` is missing"),
        ("marked.json", "1}", "1,\n}", 1, "no comma after the last item"),
        ("marked.json", "1}", "1\n// a\n}", 2, "no comments"),
        ("lines.json", "2}", "2", 3, "ends before"),
        ("a.toml", "f = ", "f ", 5, "expected '='"),
        ("a.ipynb", "await c", "await (c", 1, "never closed"),
        ("a.ipynb", '"code",', '"code"', 1, "a `,` is missing"),
    ],
)
def test_a_slip_is_found_beside_the_newest_syntax(path, right, wrong, line, problem):
    [(found, message)] = errors(path, VALID[path].replace(right, wrong), VALID[path])
    assert found == line and problem in message, message


def test_slips_that_the_grammar_forgives():
    assert errors("a.js", "f(a,, b)", "f(a, b)") == [(1, "`,` cannot stand here")]
    assert errors("a.jsx", "<p>\n</b>", "<b>\n</b>") == [(1, "<p> is not closed before </b> at line 2")]
    assert errors("a.js", "f([a,, b])", "f([a, b])") == []
    before = "class A:\n    def f(self):\n        pass\n\n    def g(self):\n        pass\n"
    [(line, message)] = errors("a.py", before.replace("        pass\n\n", "\n"), before)
    assert line == 4 and "expected an indented block" in message


@pytest.mark.parametrize(
    ("path", "text", "is_break"),
    [
        ("{{cookiecutter.name}}/a.py", "def (", False),
        ("hooks/a.py", "{% if a %}\nb = 1\n{% endif %}", False),
        ("a.json", '{"port": ${PORT}}', False),
        ("a.toml", "port = {{ port }}", False),
        ("parser/testdata/a.go", "package a\nfunc (", False),
        ("tests/inputs/a.py", "def (", False),
        ("tests/a.json", "{", False),
        ("tests/test_a.py", "def (", True),
        ("src/a.test.ts", "it(", True),
        ("package.json", '// a\n{"name": "a"}', True),
    ],
)
def test_a_new_file_may_be_meant_not_to_parse(path, text, is_break):
    assert bool(errors(path, text)) == is_break


def test_only_a_file_that_parsed_can_break():
    assert errors("tests/a.json", "{", "{}") != []
    assert errors("a.py", "def (\nb = 1", "def (") == []
    assert syntax_errors(Grammars(), {"old/a.py": (b"def (", None), "new/a.py": (b"", b"def (")}) == []
