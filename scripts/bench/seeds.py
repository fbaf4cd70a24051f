"""Edits to one definition that certainly break its callers, or certainly do not.

They share no code with the product. Each returns the file's new text, or None if it does not apply.
"""

import re

_DEFINES = {
    "py": r"\b(?:def|class) {0}\b",
    "ts": r"\b(?:function\*?|class|const|interface) {0}\b|^\s*(?:(?:public|private|protected|static|abstract) )*{0}(?:<.*>)?\(.*(?:\)(?::.*)? \{{|\): .*;|\()$",  # noqa: E501
    "go": r"^(?:func (?:\(.*?\) )?|type |\t){0}(?:\(.*\) [\w*(\[]|\(.*\{{$|\(\)$| )",
    "java": r"^\s*(?!return|new|else|throw)(?:[\w<>\[\],?.@]+ )+{0}\(|\b(?:class|enum|interface) {0}\b",
}
_PARAMETER = {"py": "seeded", "ts": "seeded: number", "go": "seeded int", "java": "int seeded"}
_OPTIONAL = {"py": "seeded=None", "ts": "seeded?: number", "go": "seeded ...int", "java": "int... seeded"}
_NOISE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|=>|->|[()\[\]{}<>,]""", re.S
)


def definitions(name, language, text):
    return len(re.findall(_DEFINES[language].format(re.escape(name)), text, re.M))


def bracketed(text, start, angles=True):
    """The items between the bracket at `start` and its partner, and where that partner is."""
    items, depth, since = [], 0, start + 1
    for token in _NOISE.finditer(text, start):
        if token[0] in ("(", "[", "{") or (angles and token[0] == "<"):
            depth += 1
        elif token[0] in (")", "]", "}") or (angles and token[0] == ">"):
            depth -= 1
        if not depth or (depth == 1 and token[0] == ","):
            items.append(text[since : token.start()].strip())
            since = token.end()
        if not depth:
            return [item for item in items if item], token.start()
    return [], start


class Definition:
    """`calls` holds the arguments of each call, `is_unique` says that nothing else has the name, and
    `keywords` are the names that any call in the package passes an argument by."""

    def __init__(self, language, text, line, name, calls, is_unique, keywords):
        self.keywords = keywords
        self.language, self.text, self.name, self.calls, self.is_unique = (
            language,
            text,
            name,
            calls,
            is_unique,
        )
        self.start = sum(len(row) + 1 for row in text.split("\n")[: line - 1])
        self.indent = re.match(r"[ \t]*", text[self.start :])[0]
        self.at = re.compile(rf"\b{re.escape(name)}\b(?![.)])").search(text, self.start).start()
        self.is_class = bool(re.search(r"\b(?:class|type|enum|interface) $", text[self.start : self.at]))
        opening = re.compile(rf"{re.escape(name)}(?:<[^(]*>)?\(").match(text, self.at)
        if self.is_class and language == "py":  # its parameters are those of its own `__init__`
            end = re.compile(rf"\n{self.indent}[^\s)]|\Z").search(text, self.at).start()
            opening = re.compile(rf"\n{self.indent}    def __init__\(").search(text, self.at, end)
        self.params = None
        if opening and not (self.is_class and language != "py"):
            self.opening = opening.end() - 1
            params, self.closing = bracketed(text, self.opening, language != "py")
            self.receiver = [param for param in params[:1] if re.match(r"(?:self|cls|this)\b", param)]
            self.params = params[len(self.receiver) :]
            if re.search(r"#|//|/\*", "".join(params)) or (
                language == "go" and any(" " not in p for p in params[-1:])
            ):
                self.params = None

    def is_fixed(self):
        """Whether every parameter is required."""
        loose = r"^[*/]|=" if self.language == "py" else r"\.\.\.|\?:|=(?!>)"
        return self.params is not None and not any(re.search(loose, param) for param in self.params)

    def with_params(self, params):
        return f"{self.text[: self.opening]}({', '.join(self.receiver + params)}{self.text[self.closing :]}"

    def end(self):
        if self.language == "py":
            return re.compile(rf"\n {{0,{len(self.indent)}}}[^\s)\]]|\Z").search(self.text, self.at).start()
        body = re.compile(r"\{\n|\{ |;").search(self.text, self.closing)
        return body.end() if body[0] == ";" else bracketed(self.text, body.start(), False)[1] + 1

    def receiver_in_go(self):
        return self.language == "go" and not self.text.startswith(f"func {self.name}", self.start)

    def is_decorated(self):
        return self.text[: self.start].rstrip().rpartition("\n")[2].lstrip().startswith(("@", ")"))


# Edits that break.


def rename(d):
    return f"{d.text[: d.at]}{d.name}Renamed{d.text[d.at + len(d.name) :]}" if d.is_unique else None


def remove(d):
    is_whole = d.language == "py" or (d.params is not None and (d.language != "go" or not d.indent))
    if d.is_unique and is_whole and not d.is_decorated():
        return d.text[: d.start] + (f"{d.indent}pass" if d.language == "py" else "") + d.text[d.end() :]
    return None


def require_more(d):
    if d.is_fixed():
        return d.with_params([*d.params, _PARAMETER[d.language]])
    if d.language == "py" and d.params and not any(param.startswith("*") for param in d.params):
        return d.with_params([*d.params, "*", "seeded"])
    return None


def drop_parameter(d):
    is_grouped = d.language == "go" and d.params and any(" " not in param for param in d.params)
    return d.with_params(d.params[:-1]) if d.is_fixed() and d.params and not is_grouped else None


def rename_parameter(d):
    if d.language != "py" or not d.params or d.params[-1].startswith("**"):
        return None
    passed = {match[1] for call in d.calls for arg in call if (match := re.match(r"(\w+)=", arg))}
    renamed = [re.sub(r"^\w+", lambda m: m[0] + "_" * (m[0] in passed), param) for param in d.params]
    return d.with_params(renamed) if renamed != d.params else None


def make_keyword_only(d):
    if d.language != "py" or not d.params or any(param.startswith(("*", "/")) for param in d.params):
        return None
    is_passed = any(call and not re.match(r"\w+=|\*", call[0]) for call in d.calls)
    return d.with_params(["*", *d.params]) if is_passed else None


# Edits that do not.


def add_optional(d):
    is_open = d.params is None or any(re.search(r"^\*|\.\.\.", param) for param in d.params)
    if is_open or (
        d.language in ("go", "java") and (not d.is_unique or d.is_decorated() or d.receiver_in_go())
    ):
        return None  # it may implement an interface
    return d.with_params([*d.params, _OPTIONAL[d.language]])


def give_default(d):
    if d.language in ("py", "ts") and d.is_fixed() and d.params and re.match(r"\w+(?::|$)", d.params[-1]):
        last = f"{d.params[-1]} = None" if d.language == "py" else d.params[-1].replace(":", "?:", 1)
        return d.with_params([*d.params[:-1], last])
    return None


def rename_unnamed_parameter(d):
    """No caller names it."""
    if not d.params:
        return None
    name = re.search(r"\w+$" if d.language == "java" else r"^\w+", d.params[0])
    if not name or (d.language == "py" and (not d.is_unique or d.is_class or name[0] in d.keywords)):
        return None
    if d.language == "go" and d.indent:
        return None
    function = d.text[d.opening : d.end()]
    is_key_too = re.search(
        rf"[{{,]\s*{name[0]}\s*[:}}]|\{{\s*{name[0]},|\b{name[0]}\(", function[len(d.params[0]) :]
    )
    if is_key_too or name[0] in ("public", "private", "protected", "readonly"):
        return None
    return d.text[: d.opening] + re.sub(rf"(?<![.\w]){name[0]}\b", "seeded", function) + d.text[d.end() :]


def rename_with_alias(d):
    renamed = rename(d)
    if renamed and d.language == "py" and not d.is_decorated():
        end = d.end() + len("Renamed")
        return f"{renamed[:end]}\n{d.indent}{d.name} = {d.name}Renamed\n{renamed[end:]}"
    if renamed and d.language == "ts" and d.text.startswith("export function ", d.start):
        return f"{renamed}\nexport const {d.name} = {d.name}Renamed;\n"
    if renamed and d.language == "go" and d.text.startswith(f"func {d.name}(", d.start):
        return f"{renamed}\nvar {d.name} = {d.name}Renamed\n"
    return None


def wrap_and_inject(d):
    """A decorator supplies the new parameter."""
    if d.language != "py" or d.is_class or not d.is_fixed():
        return None
    changed = require_more(d)
    helper = "def _inject(f):\n    return lambda *a, **k: f(*a, **k, seeded=1)\n"
    first = re.search(r"(?m)^(?:@|def |class |if |async )", changed).start()
    return f"{changed[:first]}{helper}{changed[first : d.start]}{d.indent}@_inject\n{changed[d.start :]}"


BREAKING = (rename, remove, require_more, drop_parameter, rename_parameter, make_keyword_only)
HARMLESS = (add_optional, give_default, rename_unnamed_parameter, rename_with_alias, wrap_and_inject)
