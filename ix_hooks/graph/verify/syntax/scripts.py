"""What no version of JavaScript or TypeScript accepts."""

import re
from posixpath import splitext

from ix_hooks.graph.verify.syntax import pairs
from ix_hooks.graph.verify.syntax.script_tokens import CONTROLS, ScriptLexer
from ix_hooks.graph.verify.syntax.tokens import EDGE, KEYWORD, LITERAL, NAME, Token, words

# Ordinary names, except before another word. Some are Flow's, or only proposed.
_PREFIXES = words("""abstract accessor as assert asserts async await component declare from get global hook
    implements infer interface is keyof let mixins module namespace of opaque out override private protected
    public readonly renders satisfies set static type unique using yield""")
_INFIX_WORDS = words("as assert extends from implements in instanceof is mixins of renders satisfies with")
_STATEMENTS = words("break case const continue else export for if return switch throw try var while")
_INFIX = pairs.INFIX - {"%"} | words("=== !== ?? ?. => **= &&= ||= ??=")
_NEEDS_MORE = _INFIX | words("+ - & ~ @")
_BEGINS = words("( [ { , ; :")
_BEFORE_OBJECT = words("&& ?? await const default export import let return throw var yield ||")
_BINDINGS = ("const", "let", "var")
# Flow, a directive of QML or of Adobe's scripts, and a preprocessor make another language of it.
_DIALECT = re.compile(r"@(?:no)?flow\b|(?m:^[ \t]*(?:\.pragma |\.import |#(?:if|ifdef|include|target) ))")


def check(path: str, before: str, after: str) -> None:
    if _DIALECT.search(after):
        return
    if after.lstrip().startswith(("<?xml", "<!DOCTYPE")):  # Qt's translations end in `.ts`
        return
    pairs.check_tokens(ScriptLexer(after, splitext(path)[1]), before, _objection)


def _objection(token: Token) -> str:
    last, around = token.before, token.parent
    if last.text in _NEEDS_MORE and (token.text in pairs.ENDS or token.text in _STATEMENTS):
        return pairs.nothing_after(token)
    if last.text in (".", "?.") and token.kind != NAME and (last.text == "." or token.kind == LITERAL):
        return pairs.nothing_after(token)
    if last.text == ":" and token.text in (",", ")", "]"):
        return pairs.nothing_after(token)
    if token.text in _INFIX and (last.text in _BEGINS or last.text in _NEEDS_MORE):
        return pairs.misplaced(token)
    if token.text == "," and last.text in ("(", "{", ",", ";") and around.text != "[":
        return pairs.misplaced(token)
    if token.text == ";" and _is_list(around) and not _is_loop(around):
        return pairs.misplaced(token)
    if token.text == ";" and last.text == ",":
        return pairs.nothing_after(token)
    if token.kind == KEYWORD and (message := _about_keyword(token)):
        return message
    if _are_run_together(last, token):
        return pairs.no_separator(token, "," if _is_list(around) else ";")
    return ""


def _about_keyword(token: Token) -> str:
    """In braces, any keyword may be the name of a member."""
    following, around = token.after, token.parent
    if following.text in (":", "?", "(", "<", "=", "!", "as") or following.text in pairs.ENDS:
        is_member = around.text in ("{", "[") or following.text in (":", "?")
        if is_member or token.text not in _STATEMENTS:
            return ""
    if token.text == "const" and token.before.text in ("as", "<", ","):
        return ""
    if token.text in _STATEMENTS and _is_list(around) and not _is_loop(around):
        return pairs.misplaced(token)
    if following.starts_line and around.text == "{":
        return ""
    if token.text in ("if", "while", "switch", "for") and following.text not in ("(", "await"):
        return f"{token.shown()} needs parentheses after it"
    if token.text == "import" and around.kind == EDGE and not _names_module(token):
        return "the import does not end in `from` and a module"
    return ""


def _names_module(keyword: Token) -> bool:
    token = keyword.after
    if token.text in ("(", ".") or token.kind == LITERAL:
        return True
    while token.kind == NAME or token.text in ("{", "*", ","):
        token = token.partner.after
    return token.text == "=" or (token.kind == LITERAL and token.before.text == "from")


def _are_run_together(last: Token, token: Token) -> bool:
    if token.text == "=>" and last.text == ")":  # `it("adds" () => {})`
        last, token = last.partner.before, last.partner
    elif token.text == "{":
        return _is_stray_object(last, token)
    elif token.kind not in (NAME, LITERAL, KEYWORD) and token.text != "...":
        return False
    if token.text in _INFIX_WORDS or token.text.startswith("`"):
        return False
    if last.text == "}":
        return _is_list(token.parent) and not _is_loop(token.parent)
    if not _ends_value(last):
        return False
    return not token.starts_line or _is_list(token.parent)


def _is_stray_object(last: Token, brace: Token) -> bool:
    """Tell whether a brace follows a value in a list, where it can begin no body."""
    if last.kind == NAME and not brace.starts_line:  # `if (a) b {`
        is_body = last.before.text == "else" or last.before.partner.before.text in CONTROLS
        if is_body and last.text not in _PREFIXES:
            return True
    if brace.parent.text not in ("(", "[") or not (_ends_value(last) or last.text == "}"):
        return False
    return not any(each.text in ("function", "class") for each in brace.earlier())


def _ends_value(token: Token) -> bool:
    if token.text == ")":
        return (
            not _is_loop(token.partner)
            and token.partner.before.text not in CONTROLS
            and not _is_decorator(token)
        )
    if token.text in ("defer", "source"):
        return token.before.text != "import"
    if token.kind == NAME:
        return token.text not in _PREFIXES and not _is_decorator(token)
    return token.kind == LITERAL or (token.text == "]" and not _is_decorator(token))


def _is_decorator(last: Token) -> bool:
    """Tell whether a token may be the end of one, as in `@Input() name`."""
    if last.text in (")", "]"):
        ahead = last.partner.before
        return ahead.text in ("@", ">") or _is_decorator(ahead)
    if last.kind != NAME:
        return False
    return last.before.text == "@" or (last.before.text == "." and _is_decorator(last.before.before))


def _is_loop(opener: Token) -> bool:
    head = opener.before
    return opener.text == "(" and "for" in (head.text, head.before.text)


def _is_list(opener: Token) -> bool:
    """Tell whether commas must part what stands in a bracket."""
    return opener.text in ("(", "[") or (opener.text == "{" and _is_value(opener))


def _is_value(opener: Token) -> bool:
    """Tell whether a bracket is certainly an object, an array, a pattern or a list of names, and no type."""
    last, around = opener.before, opener.parent
    if last.text in _BEFORE_OBJECT:
        return not opener.starts_line and last.before.text not in (".", "class", "interface", "namespace")
    if last.before.text == "enum" or (last.before.text, last.text) in (
        ("import", "type"),
        ("export", "type"),
    ):
        return True
    if last.text not in ("=", "(", "[", ",", ":") or _may_be_in_type(opener):
        return False
    if last.text == "=":
        return True
    if last.text == ":":
        return last.before.text != ")" and around.text == "{" and _is_value(around)
    if around.text == "(":
        callee = around.before
        is_named = callee.kind == NAME and callee.text not in ("as", "is", "keyof", "readonly", "satisfies")
        return is_named or callee.kind == EDGE or callee.text in (")", ">", "=>", "return")
    return around.text == "[" and _is_value(around)


def _may_be_in_type(token: Token) -> bool:
    """Tell whether a token follows an open `<`, or the head of a type alias."""
    depth = 0
    for each in token.earlier():
        depth += (each.text == ">") - each.text.count("<") * (each.kind != LITERAL)
        if depth < 0 or (each.text == "type" and each.after.kind == NAME):
            return True
        if each.text == ";" or (each.text in _BINDINGS and each.before.text not in ("<", ",")):
            break
    return False
