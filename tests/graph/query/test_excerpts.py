"""A definition's numbered, masked and bounded source."""

from ix_hooks.graph.query.excerpts import excerpt, members_of, numbered
from ix_hooks.graph.query.symbols import Symbol


def symbol(key, kind, line, end):
    return Symbol("a.py", key, key.rpartition(".")[2], key, kind, line, line, end, "", False)


def test_a_short_definition_is_whole_but_for_what_was_seen():
    lines = ["def f():", "\tx = 1", "", "\treturn x", "other"]
    assert excerpt(lines, symbol("f", "function", 1, 4), [], 100, {1}) == ["2\t\tx = 1", "3", "4\t\treturn x"]


def test_a_long_function_loses_its_docstring_and_then_its_end():
    lines = ["def f():", '    """Sum up.', *["    Prose."] * 20, '    """', *["    step()"] * 50]
    assert excerpt(lines, symbol("f", "function", 1, 73), [], 60) == [
        "1\tdef f():",
        '2\t    """Sum up.',
        "… 3-23: the rest of the docstring",
        "24\t    step()",
        "25\t    step()",
        "… 26-73 not shown",
    ]


def test_a_long_run_of_overloads_gives_way_to_the_body():
    lines = [*["function f(a: number): void;"] * 20, "function f(a) {", "  step();", "}"]
    overloaded = Symbol("a.ts", "f", "f", "f", "function", 21, 1, 23, "", False)
    assert excerpt(lines, overloaded, [], 100) == ["21\tfunction f(a) {", "22\t  step();", "23\t}"]


def test_a_long_class_is_outlined():
    lines = ["class C:", *(line for n in range(9) for line in (f"    def m{n}(self):", "        step()"))]
    owner = symbol("C", "class", 1, 19)
    in_file = [owner, *(symbol(f"C.m{n}", "method", 2 + 2 * n, 3 + 2 * n) for n in range(9))]
    rows = excerpt(lines, owner, members_of(owner, in_file), 130)
    assert rows[:3] == ["1\tclass C:", "2\t    def m0(self):", "3\t        step()"]
    assert rows[3:] == ["… 4-19 not shown, with m1 4, m2 6, m3 8, m4 10, m5 12, m6 14, m7 16, m8 18"]


def test_a_credential_of_many_lines_is_masked_and_moves_no_line():
    key = ["-----BEGIN " + "PRIVATE KEY-----", *["QUJDa1b2" * 8] * 12, "-----END " + "PRIVATE KEY-----"]
    lines = ["def f():", '    pem = """', *key, '"""', "    return pem"]
    for numbers in (range(1, 19), range(9, 19), range(1, 7), range(8, 10)):
        rows = numbered(lines, numbers)
        assert [int(row.split("\t")[0]) for row in rows] == list(numbers)
        assert "QUJD" not in "".join(rows)
    assert numbered(lines, range(1, 19))[-1] == "18\t    return pem"


def test_the_code_between_two_credentials_stays():
    key = ['a = """-----BEGIN ' + "PRIVATE KEY-----", "QUJDa1b2" * 8, "-----END " + 'PRIVATE KEY-----"""']
    rows = numbered([*key, "step()", *key], range(1, 8))
    assert rows[:4] == ['1\ta = """[redacted]', "2\t[redacted]", '3\t[redacted]"""', "4\tstep()"]


def test_the_middle_of_a_very_long_key_is_masked():
    lines = ["-----BEGIN PGP " + "PRIVATE KEY BLOCK-----", *["QUJDa1b2" * 8] * 200]
    assert numbered(lines, [150]) == ["150\t[redacted]"]


def test_what_is_spelt_out_counts_against_the_room():
    lines = ["def f():", *["\x01" * 40] * 50]
    assert len("\n".join(excerpt(lines, symbol("f", "function", 1, 51), [], 3000))) <= 3000
