"""What the annotated examples cannot say about scripts and markup: names, extents and hostile text."""

import pytest

from ix_hooks.graph.index.parsing import facts_of

DEFINITIONS = {
    "a.css": (
        "p .btn {}\n.btn,\n#top {\n  --ink: #fff;\n}\n",
        {(".btn", 2, 5), ("#top", 3, 5), ("--ink", 4, 4)},
    ),
    "a.html": (
        '{% if a %}\n<p id="top"><b id="x{{ n }}">\n{% endif %}</i>',
        {("#top", 2, 2), ("template a", 1, 3)},
    ),
    "a.xml": ('<a id="top">\n<b id="7"/>\n</a>', {("#top", 1, 3)}),
    "a.tf": ('variable "region" {\n}\n', {("var.region", 1, 2)}),
    "Makefile": ("CC = a \\\n b\ntest: x\ntest:\n\tone\n\ttwo\n", {("$(CC)", 1, 2), ("make:test", 4, 6)}),
    "a.sas": ("%macro Outer;\n%macro in; %mend;\n%mend;\n", {("Outer", 1, 3), ("in", 2, 2)}),
}


@pytest.mark.parametrize("path", DEFINITIONS)
def test_names_and_extents(path):
    text, expected = DEFINITIONS[path]
    facts = facts_of(path, text)
    assert {(d.qualified, d.line, d.end) for d in facts.definitions} == expected
    assert not facts.problem


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("a.css", "}} a { content: 'x\n" + "b {" * 3000 + ".last {}", ".last"),
        ("a.html", "<p {% {{ <a href=" + "<b>" * 3000 + "<i id=last>", "#last"),
        ("a.xml", "</a></b>" + "<c>" * 3000 + '<d id="last"/>', "#last"),
        ("a.sh", "x=" + "$(a " * 1500 + ")" * 1500 + "\nlast() { :; }\n", "last"),
        ("a.tf", "a = " + "[" * 1500 + "]" * 1500 + '\nvariable "last" {}\n', "var.last"),
        ("a.mk", "A = $(" * 3000 + "\nendef\nlast:\n", "make:last"),
        ("a.sas", "%mend; %nrstr( ;" + "%a(" * 3000 + "%macro last;", "last"),
    ],
    ids=lambda value: value[:6],
)
def test_broken_or_deep_text_loses_nothing_after_it(path, text, name):
    facts = facts_of(path, text)
    assert name in [definition.qualified for definition in facts.definitions]
    assert not facts.problem
