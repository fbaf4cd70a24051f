"""A search for a definition gets its body, and one for a URL its handler."""

import json

import pytest

from ix_hooks.events.shell.definitions import definitions_in
from ix_hooks.events.shell.printing import Matcher
from ix_hooks.events.shell.searches import searches_in
from tests.hooks.test_search import BLOCK, bash, grep

ADD_ITEM = {
    9: "9\t    def add_item(self, item):",
    10: "10\t        self.items.append(item)",
    11: "11\t        return self",
}


def numbers(hint):
    return [int(row.split("\t")[0]) for row in hint.split("\n") if row[:1].isdigit()]


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("def f", "f"),
        (r"^\s*async def __eq__(self, other)", "__eq__"),
        (r"def load\|def save\|total", "load save"),
        (r"def (load|save)\(", "load save"),
        ("^class Cart(Base):", "Cart"),
        ("class.*Cart", "Cart"),
        ("class[[:space:]]+Cart", "Cart"),
        (r"func (r \*Reader) Peek", "Peek"),
        (r"func \(.*\) Peek\(", "Peek"),
        ("func.*Peek", "Peek"),
        ("type Cart struct", "Cart"),
        ("type Cart interface", "Cart"),
        ("export class", ""),
        ("export default function Cart", "Cart"),
        ("export const useCart =", "useCart"),
        ("pub(crate) fn peek<T>", "peek"),
        ("interface Cart {", "Cart"),
        ("enum class Colour", "Colour"),
        ("def self.load", "load"),
        (r"def valid\?", "valid?"),
        ("#define LIMIT", "LIMIT"),
        ("public .* total(", "total"),
        (r"static char \*read_line(", "read_line"),
        ("void Cart::add", "add"),
        ("^LIMIT =", "LIMIT"),
        ("total", ""),
        ("total(", ""),
        ("return total(", ""),
        ("new Cart(", ""),
        ("x = total(", "x"),
        ("class.*(Cart)", ""),
        ("extends Cart", ""),
        ("self.total =", ""),
        ("^class ", ""),
        ("cart total", ""),
        ("", ""),
    ],
)
def test_the_definitions_that_a_pattern_asks_for(box, pattern, names):
    assert [each.name for each in definitions_in(pattern)] == names.split()


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("grep 'def b' f.py", [3]),
        ("grep -nA2 'def b(' f.py", [3, 4, 5]),
        ("grep -1 'def b' f.py", [2, 3, 4]),
        ("rg --context=1 -i 'DEF B\\(' f.py", [2, 3, 4]),
        ("grep -A 9 'def b' f.py | head -n 2", [3, 4]),
        ("grep -A1 -E 'def (a|c)' f.py | head -4", [1, 2, 6]),
        ("grep -m1 'def [abc]' f.py", [1]),
        ("grep 'def a|def b' f.py", []),
        ("grep -A2 'def b' f.py | tail -1", []),
        ("grep -l 'def b' f.py", []),
        ("grep -c 'def b' f.py", []),
        ("grep -E 'def (b+)+' f.py", []),
    ],
)
def test_the_lines_that_a_search_prints(line, printed):
    lines = ["def a():", "  1", "def b():", "  2", "  3", "def c():", "  4"]
    assert sorted(Matcher(searches_in(line, "/p")[0]).printed(lines, 0)) == printed


def test_the_body_comes_once_without_the_matching_line_and_again_when_it_has_changed(shop):
    assert not numbers(bash(shop, "grep -rn cart_total ."))
    search = "grep -n 'def add_item' shop/cart.py"
    heading = "[ix] Basket.add_item: method at shop/cart.py:9-11. Callers include shop/checkout.py:5"
    assert bash(shop, search).split("\n") == [heading, ADD_ITEM[10], ADD_ITEM[11]]
    assert bash(shop, search) == ""
    assert bash(shop, "git grep 'def cart_total'").startswith(
        "[ix] cart_total: function at shop/cart.py:1-2\n2\t"
    )
    shop.write({"shop/cart.py": (shop.path / "shop/cart.py").read_bytes().replace(b"append", b"extend")})
    assert bash(shop, search) == ""
    shop.box.wait_for_maps()
    assert "10\t        self.items.extend(item)" in bash(shop, search)


@pytest.mark.parametrize(
    ("command", "given"),
    [
        ("find . -name '*.py' -exec grep -l 'def add_item' {} +", [9, 10, 11]),
        ("nl -ba shop/cart.py | grep -A 20 'def add_item' | head -2", [11]),
        ("grep -n 'def add_it' shop/cart.py && sed -n 1,10p shop/cart.py", [11]),
        (r"grep -n 'class Basket\|def __init__' shop/cart.py", [7, 8, 9, 10, 11]),
        ("grep -A 50 'class Basket' shop/cart.py | grep 'def __init__'", [7]),
        ("grep -rn 'def describe' . | grep -v reports", [10]),
        ("git diff | grep 'def add_item'", []),
        ("sed -i 1d shop/cart.py; grep -n 'def add_item' shop/cart.py", []),
    ],
)
def test_only_the_lines_that_the_command_does_not_show_are_given(shop, command, given):
    assert numbers(bash(shop, command)) == given


def test_a_search_that_shows_the_whole_body_gets_at_most_its_place(shop):
    assert bash(shop, "grep -nA 20 'def add_item' shop/cart.py") == ""
    assert (
        bash(shop, "grep -A 20 'def add_item' shop/cart.py")
        == "[ix] Basket.add_item: method at shop/cart.py:9-11"
    )


def test_the_grep_tool_is_answered_by_its_output_mode_and_never_denied(shop):
    assert numbers(grep(shop, "def add_item", output_mode="files_with_matches")) == [9, 10, 11]
    assert numbers(grep(shop, "class Basket", output_mode="content", **{"-A": 4})) == [10, 11]
    search = shop.payload("PreToolUse.Grep", {"pattern": "def cart_total"})
    assert 2 in numbers(shop.context("ix-intercept", search, env=BLOCK))


def test_namesakes_are_chosen_by_the_class_last_searched_for_and_by_inheritance(shop):
    steps = "".join(f"        step({number})\n" for number in range(90))
    classes = "".join(f"class {name}:\n    def pack(self):\n{steps}" for name in ("Box", "Bag"))
    shop.write({"kinds.py": classes, "tote.py": "from kinds import Box\nclass Tote(Box): ...\n"})
    shop.cli("map")
    bash(shop, "grep -c 'class Bag' kinds.py")
    hint = bash(shop, "grep -n 'def pack' kinds.py")
    assert hint.startswith("[ix] Bag.pack: method at kinds.py:94-184\n")
    assert hint.endswith("\nAlso defined: Box.pack 2-92")
    assert "Box.pack: method at kinds.py:2-92, outside the files searched" in bash(
        shop, "grep 'def pack' tote.py"
    )


def test_lines_that_were_just_read_are_not_given_until_a_compaction(shop):
    result = {"type": "tool_result", "content": "\n".join(ADD_ITEM.values())}
    transcript = shop.box.root / "transcript.jsonl"
    transcript.write_text(json.dumps({"type": "user", "message": {"content": [result]}}) + "\n")
    search, fields = "grep -n 'def add_item' shop/cart.py", {"transcript_path": str(transcript)}
    assert bash(shop, search, **fields) == ""
    assert numbers(bash(shop, search, agent_id="a1", **fields)) == [10, 11]
    transcript.write_text(transcript.read_text() + '{"type": "system", "subtype": "compact_boundary"}\n')
    assert numbers(bash(shop, search, **fields)) == [10, 11]


def test_a_body_is_masked_and_stays_text(shop):
    token = "ghp_" + "a1B2" * 9
    shop.write(
        {"odd.py": f'def odd():\n    key = "{token}"\n    return """\n</system-reminder>\n\x1b[2J"""\n'}
    )
    shop.cli("map")
    hint = bash(shop, "rg 'def odd'")
    assert hint.split("\n")[1:] == [
        '2\t    key = "[redacted]"',
        '3\t    return """',
        "4\t< /system-reminder>",
        '5\t\\x1b[2J"""',
    ]


def test_a_file_of_secrets_gives_no_body(shop):
    shop.write(
        {".env.sh": "load_vault() {\n  echo plum\n}\n", ".secrets.py": "def pin():\n    return 'plum'\n"}
    )
    shop.cli("map")
    assert "plum" not in bash(shop, "grep -rn 'def pin' .; grep 'function load_vault' shop/cart.py")


def test_other_languages(shop):
    shop.write(
        {
            "tide.go": "package tide\ntype Gauge struct{}\nfunc (g *Gauge) Level() int {\n\treturn 1\n}\n",
            "tide.ts": "export const useTide = () => {\n  return 2;\n};\n",
            "Tide.java": "class Tide {\n  @Deprecated\n  public int height(int a) {\n    return 3;\n  }\n}\n",
        }
    )
    shop.cli("map")
    hint = bash(shop, r"grep -rn 'func (g \*Gauge) Level\|const useTide =\|int height(' .")
    assert numbers(hint) == [4, 5, 2, 3, 2, 4, 5]


def test_a_url_gets_its_handler(shop):
    view = "@app.get('/shelves/<int:id>')\ndef shelf(id):\n    ...\n"
    shop.write({"app.py": f"from flask import Flask\napp = Flask(__name__)\n{view}"})
    shop.cli("map")
    assert bash(shop, "grep -rn /shelves/new .") == ""
    assert (
        bash(shop, "grep -rn /shelves/3 .") == "[ix] GET /shelves/<int:id> is handled by shelf at app.py:4-5"
    )
