"""Elixir, Haskell and Zig: broken or deep text costs little, and valid text is not called broken."""

import pytest

from ix_hooks.graph.index.parsing import facts_of

# A declaration with room for an expression, and another after it.
TEMPLATES = {
    "a.ex": "defmodule A do\n  def first do\n    %s\n  end\n\n  def last, do: 1\nend\n",
    "a.hs": "module A where\n\nfirst x =\n  %s\n\nlast x = x\n",
    "a.zig": "fn first() void {\n    _ = %s;\n}\n\nfn last() void {}\n",
}


@pytest.mark.parametrize("path", TEMPLATES)
@pytest.mark.parametrize("expression", ["f([1, (", "f(" * 5000 + "1" + ")" * 5000], ids=["broken", "deep"])
def test_a_faulty_body_loses_no_definition(path, expression):
    facts = facts_of(path, TEMPLATES[path] % expression)
    assert {"first", "last"} <= {definition.name for definition in facts.definitions}
    assert facts.problem.startswith(("syntax error", "nested too deeply"))


@pytest.mark.parametrize("path", TEMPLATES)
def test_an_empty_file_is_no_problem(path):
    facts = facts_of(path, "")
    assert (facts.definitions, facts.problem) == ([], "")


def test_zig_that_is_newer_than_its_grammar():
    source = """const Empty = struct {};
fn async() void {
    asm volatile ("async" ::: .{
        .memory = true,
    });
}
fn await() void {}
"""
    facts = facts_of("a.zig", source)
    assert [(d.name, d.line) for d in facts.definitions] == [("Empty", 1), ("async", 2), ("await", 7)]
    assert not facts.problem
