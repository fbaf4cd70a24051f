"""Tells a secret that follows a name such as `password` from the code or prose that could stand there.

In `connect(db_password="hunter22", port)`, the `lead` is `connect(`, the `name` is `db_password`, the `link`
matches up to the opening quote, the `value` is `hunter22`, and `after` is the next two characters.

A password that reads as a word is missed in prose ("my password is swordfish"), and where a variable could
stand (`login(password=swordfish)`).
"""

import re

# A value is judged by its start, so that each name costs a bounded time.
_JUDGED = 120

_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
_SUFFIX = r"(?P<suffix>[\w-]{0,30}+)"
_QUOTE = r"""\\{0,3}["'`]"""
# What may stand between a name and its `=`, and between that and a string.
_TYPE = r"(?:: ?(?:&'static |&)?[\w.\[\]|?; ]{1,30}| string| As String|\[\w{0,20}\])"
_CONVERSION = r"(?:\[\]byte|Buffer\.from|bytes\.fromhex|String::from)\("
_LINK = (
    rf"(?a){_SUFFIX}(?:"
    rf"""(?P<pair>["']?,?\s{{1,40}}"?value"?[:=] ?)"""
    rf"|(?:{_QUOTE}\]?|\*\*)?(?:"
    rf"(?P<code>{_TYPE} ?= ?(?=b?[\"'])|[ \t]{{0,40}}+(?::?=|:) ?{_CONVERSION}(?=b?[\"'])"
    r"|[ \t]{0,40}+(?:[!=]==?|=>|<-|(?:\|\||\?\?)=|:=(?= ?[\"'`]))[ \t]{0,40}+| ?\( ?|(?<=[\"']), {0,40}+)"
    r"|(?P<sign>[ \t]{0,40}+(?:[?:]?=|\uff1a|:(?!:)(?:\*\*(?= ))?(?: [|>]-?\n)?)[ \t]{0,40}+)"
    r"|(?P<tag>>)"
    r"|(?P<prose>(?: (?:for|of|to|on)(?: [\w.@'-]{1,30}){1,4}?)? (?:is|was|to)(?: now| set to)?:? )"
    r"|(?P<space>[ \t]{1,9}+))"
    rf""")(?:[brfu]?(?P<quote>\"\"\"|{_QUOTE}))?(?=\S)"""
)
# Ends at white space, or where the next field of a query, connection string or call begins.
_BARE = r"""(?:[^\s"'`&;,\\<]++|[&;,](?![\w.-]{1,40}[=:]|&?[\s"']|$)|\\(?![nrt"'\s])|<(?![/a-z]))++"""
_PASSWORD = r"(?:pass(?:word|wd|_?phrase|code)|(?:^|_|db|pg|ssh)(?:pass|pwd?))$"
_KEY = (
    r"(?:secret|credentials?|(?:api|access|secret|private|signing|encryption|master|license|account|auth"
    r"|app|client|subscription|shared|admin|hmac|jwt)_?key"
    r"|(?:api|access|auth|refresh|bearer|session|bot|id)_?token)$"
)
_SALT = r"(?:^|_|hash|pass(?:word)?|pw|secret)(?:salt|pepper)s?(?:_(?:hex|b|base|str|string|bytes))?$"
_SEED = r"(?:otp|mfa|2fa|wallet|master|secret)_?seed$"
# A wallet's recovery phrase: 12 to 24 short words, which end their line or string.
_PHRASE = r"""(?:[a-z]{3,8} ){11,23}[a-z]{3,8}(?![^\r\n"'`])"""
_SUFFIXES = r"(?:_?\d+|_(?:base|data|value|prod|production|dev|test|staging|live|old|new|confirmation))$"
_NO_SECRET = (
    r"(?:^|_)(?:public|pub|cache|primary|foreign|sort|idempotency|page)_"
    r"|_(?:id|sha\d*|hash|name|url|file|path)$"
)
_NO_VALUE = (
    " none null nil true false yes no undefined str string bytes int bool boolean number any unknown object"
    " text required optional empty password passwd token redacted hidden include omit same-origin inherit "
)
_TERMS = "sha|md|utf|base|aes|rsa|u?int|float|bytes|argon|pbkdf|oauth|python|v"
_PROSE = "the and are for from with that this when was will can has not option flag argument parameter"


def is_placeholder(value: str) -> bool:
    """Say whether this only stands for a secret: `$TOKEN`, `{password}`, `<key>`, `***`, `YOUR_KEY`."""
    pattern = (
        r"\\?\$(?:[({]|(?:[A-Z_][A-Z_\d]*|[a-z_:]+|[a-z]+(?:[A-Z][a-z]+)+|\d)(?:$|[/:]))|\{\{|#?\{[^{}]*\}$|%\("
        r"|%[srv]$|%\w+%$|<[^<>]*>?$|(?:\W|x|X){1,12}$|[*.xX]+$|(?i:your[_ -]|\[redacted\]?$)"
    )
    return bool(re.match(pattern, value[:_JUDGED]))


def is_words(value: str) -> bool:
    """Say whether this is words joined up, as `sk-learn-compatible-api` is."""
    return bool(re.fullmatch(r"(?:(?:[a-z]{1,15}+\d{0,2}+|\d{1,4}+)(?:[-_./]++|$))++", value))


def named_value(text: str, start: int, end: int) -> tuple[int, int] | None:
    """Locate the secret, if the word at `start:end` is part of a name that is given one."""
    # A part of a path is given no value. Hints are full of paths, and `_LINK` takes 4 ms to compile.
    if text[end : end + _JUDGED].lstrip(_NAME_CHARACTERS).startswith(("/", ".")):
        return None
    link = re.compile(_LINK).match(text, end)
    if not link:
        return None
    at, quote = link.end(), link["quote"]
    if link["code"] and not quote:
        return None
    may_be_phrase = text[start:end].lower() in ("seed", "mnemonic") and (link["sign"] or link["code"])
    if may_be_phrase and (phrase := re.compile(_PHRASE).match(text, at)):
        return phrase.span()
    extent = re.compile(_value_pattern(quote))
    found = extent.match(text, at, at + _JUDGED)
    if not found:
        return None
    value = found[0] if quote else _trimmed(found[0])
    before = text[max(0, start - 60) : start]
    lead = before.rstrip(_NAME_CHARACTERS)
    name = before[len(lead) :] + text[start : link.end("suffix")]
    # Most names in prose end here, before any more is compiled.
    word = len(value) < 16 and value.rstrip(".?").isalpha() and value[1:].islower()
    wordy = word and not quote and (link["space"] or link["prose"])
    if len(value) < 3 or (wordy and name[0] != "-"):
        return None
    # An unbroken chain of names is not code, and judging each link of it would be slow.
    chain = not quote and len(found[0]) == _JUDGED and value.count(text[start:end]) > 6
    if not chain and not _is_secret(name, value, link, lead, text[at + len(value) : at + len(value) + 2]):
        return None
    whole = (extent.match(text, at) or found)[0]
    if quote:
        return at, at + len(whole)
    if link["prose"]:
        whole = whole.rstrip(".")
    return at, at + len(_trimmed(whole))


def _value_pattern(quote: str | None) -> str:
    if not quote:
        return _BARE
    if len(quote) > 1:
        return rf"(?:(?!{re.escape(quote)}).)++"
    return rf"(?:[^{quote}\\\n]++|\\.)++"


def _trimmed(value: str) -> str:
    """Strip the punctuation of what surrounds a value."""
    unopened = "".join(close for opening, close in ("()", "[]", "{}") if opening not in value)
    return value.rstrip(f",;:{unopened}")


def _kind(name: str) -> str:
    """Classify a name. `password` and `key` promise a secret, `token` may be a parser's, `other` anything."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|-", "_", name).lower().strip("_")
    words = re.sub(_SUFFIXES, "", words)
    if re.search(_PASSWORD, words):
        # Alone, these are as often a test's result or the working directory.
        if words.endswith(("pass", "pw")) and not name.isupper():
            return "token"
        return "password"
    if re.search(f"{_KEY}|{_SALT}|{_SEED}", words):
        return "key"
    if re.search(_NO_SECRET, words):
        return ""
    if words.endswith("token"):
        return "key" if name.isupper() else "token"
    if re.search(r"(?:^|_)(?:password|secret|token|key|auth|salt|pepper)s?(?:_|$)", words):
        return "other"
    return ""


def _is_secret(name: str, value: str, link: re.Match[str], lead: str, after: str) -> bool:
    # `PASS: ...` is a test's result, and "a monthly pass: ..." is prose.
    if name.lower() == "pass" and ":" in (link["sign"] or "") and not link["quote"]:
        return name == "pass" and not lead.rpartition("\n")[2].strip() and is_mixed(value)
    kind = _kind(name)
    if not kind or (kind == "other" and len(value) < 16):
        return False
    if is_placeholder(value) or f" {value.lower()} " in _NO_VALUE:
        return False
    quoted = bool(link["quote"])
    # Alone, these are as often an ingredient or a variable.
    if name.lower() in ("salt", "pepper") and not name.isupper() and not quoted and not link["prose"]:
        kind = "token"
    # Without quotes, `:=` gives text in Make, and a variable in Go.
    if ":=" in (link["sign"] or "") and not name.isupper():
        return False
    # The next assignment of a command line, as in `A=$SALT B=1`.
    if link["space"] and not quoted and re.match(r"[A-Z]+(?:_[A-Z]+)+=", value):
        return False
    # A role in reStructuredText, as in :token:`name`.
    if link["quote"] == "`" and lead.endswith(":"):
        return False
    setting = _is_setting(name, link, lead, after)
    if (not quoted and not setting and _is_expression(value)) or re.match(r"[a-z]+://|[A-Z]:\\|-----", value):
        return False
    # The quote closes a string that the name is in: `input("Password: ")`, `"token=" + token`.
    if quoted and re.match(r"[,)\]};+.%][\s)\"']|[,)\]};]$|\)[.\[]|\+\w+\+", value):
        return False
    if link["tag"] and not (lead.endswith("<") and after == "</"):
        return False
    if kind == "other":
        if setting and name.endswith("_KEY") and value.isalnum():
            return True
        return _is_random(value) and not _is_id(value, name, lead) and not link["code"] and not link["space"]
    if _is_random(value):
        return not (link["space"] and name.islower() and name.isalpha() and _is_id(value, name, lead))
    if re.match(r"(?:~|\.\.?)?/[\w.-]+(?:/|$)", value):
        return False
    return _is_plain_secret(name, kind, value, link, lead, after)


def _is_plain_secret(name: str, kind: str, value: str, link: re.Match[str], lead: str, after: str) -> bool:
    """Judge a value that is not random. It counts for more after `=` than a space, and more in quotes."""
    quoted = bool(link["quote"])
    if _is_setting(name, link, lead, after):
        reference = r"[A-Z]+(?:_[A-Z]+)+|(?:os|process|self|settings)\..*|\w+\.[A-Z_]+"
        shown = value == name or re.fullmatch(reference, value)
        metavar = name.startswith("--") and value.isupper() and value.isalpha()
        return not shown and not metavar and (kind == "password" or len(value) > 5)
    if link["space"] and name.startswith("--"):
        if value.lower() in _PROSE.split() or re.fullmatch(r"-.*|[A-Z_]+", value) or name.startswith("--no-"):
            return False
        return kind != "token" or is_mixed(value) or len(value) > 11
    if quoted and name.isupper() and lead.rstrip(" \"'").endswith(("define(", "#define")):
        return not _is_label(value, name, kind)
    if link["space"] or link["prose"] or (link["code"] or "").strip() in (",", "("):
        if link["prose"] and quoted and kind == "password":
            return link["quote"] != "`" or is_mixed(value)
        if link["code"] and _is_variable(value):
            return False
        return is_mixed(value.rstrip(".?")) and (kind == "password" or (kind == "key" and len(value) > 9))
    if kind == "token":
        if quoted and len(value) >= 16 and value.isalnum():
            return True
        return is_mixed(value) and (quoted or not _is_variable(value))
    if quoted or link["tag"] or link["pair"]:
        return not _is_label(value, name, kind)
    return _is_bare_secret(name, value, link["sign"], lead, after)


def _is_bare_secret(name: str, value: str, sign: str, lead: str, after: str) -> bool:
    """Judge an unquoted value. `password=x` is a setting in one file and a variable in the next."""
    indent = lead.rpartition("\n")[2]
    listed = bool(re.match(r"[)\]}:]|,(?!\w)", after)) or (sign != "=" and after.startswith(";"))
    if len(value) < 4 or value == name or (_is_variable(value) and (listed or " =" in sign)):
        return False
    if is_mixed(value) or (value.isdigit() and "pass" in name.lower()):
        return True
    if listed or not re.fullmatch(r"[^\W\d][\w-]*", value):
        return False
    if sign == "=":
        in_code = indent.isspace() or lead.endswith(("(", ", "))
        return not lead.endswith(("self.", "this.")) and not (in_code and _is_variable(value))
    # A line of YAML or INI. Code that assigns is indented.
    if ":" in sign:
        indent = indent.strip(" \t-")
    return not indent and after[:1] in ("", "\n", "\r") and (name.isupper() or not _is_type(value))


def _is_setting(name: str, link: re.Match[str], lead: str, after: str) -> bool:
    """Say whether this is a flag, a query's field or a shell's variable, whose value cannot be code."""
    if link["sign"] != "=" or link["quote"]:
        return False
    if name.startswith("--") or lead.endswith(("?", "&", ";")):
        return True
    return name.isupper() and not lead.endswith("(") and not after.startswith((",", ")", "'", '"'))


def _is_expression(value: str) -> bool:
    call = r"[A-Za-z_][\w$.?:]*[(\[<](?!.*[)\]>]\w)[\w.,*=:+()\[\]{}<>-]*$"
    dotted = r"[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_]+\d{0,3})+!?$"
    if re.match(rf"[\[({{]|[*&!@:]{{1,2}}[A-Za-z_][a-z_.]*$|{call}", value):
        return True
    return bool(re.match(dotted, value)) and not _is_random(value)


def _is_type(value: str) -> bool:
    """Say whether a word after `password:` is the name of a type, or of a variable in camel case."""
    endings = r"Str|String|Bytes|Type|Field|Text|Key|Token|Secret|Password|Credentials?|Optional|Error|Config"
    return bool(re.search(rf"(?:{endings}|Value|Input|Info|Data|Hash|Buffer)$|^[A-Z][a-z]+$", value))


def _is_variable(value: str) -> bool:
    named = r"(?i:\w*(?:pass(?:word|wd)?|pwd?|secret|token|key|cred[a-z]*)\d?)"
    return bool(re.fullmatch(rf"{named}|_*[a-z]+(?:_[a-z]+)+|_+[a-z]+|[A-Z]+(?:_[A-Z]+)+", value))


def _is_label(value: str, name: str, kind: str) -> bool:
    """Say whether a string names or describes the secret, as in `API_KEY = "X-Api-Key"`."""
    if " " in value:
        sentence = r"[A-Z][a-z]* \D*|(?i:.*\b(?:password|secret|key|token)s?\b.*)"
        return bool(re.fullmatch(sentence, value)) or (kind != "password" and not name.isupper())
    if re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+", value) or value.lower() == name.lower():
        return True
    return kind == "key" and len(value) < 6


def is_mixed(value: str) -> bool:
    """Say whether this looks like a password: letters with digits or symbols, and no term like `sha256`."""
    term = rf"(?i)(?:{_TERMS})-?[\d.]+[\w-]{{0,8}}$|\d+-[a-z]+$"
    if len(value) < 6 or " " in value or re.match(term, value) or not re.search("[A-Za-z]", value):
        return False
    scrambled = len(value) >= 10 and len(value) < 2.9 * len(re.findall("[A-Z]?[a-z]+|[A-Z]+", value))
    return scrambled or bool(re.search(r"\d|\w[!@#$%^&*+]+\w|[a-z][@#$%]$", value))


def _is_random(value: str) -> bool:
    """Say whether case and digits change more often than they do in any name."""
    if len(value) < 16 or not re.fullmatch(r"[\w+/=.~%:|-]+", value, re.ASCII):
        return False
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", value)
    joints = len(pieces) - len(re.findall(r"[A-Za-z\d]+", value))
    length = sum(map(len, pieces))
    in_words = sum(len(piece) for piece in pieces if len(piece) > 3 and piece.strip("0123456789abcdef"))
    return joints >= 4 and length < 3.6 * len(pieces) and in_words < 0.8 * length


def _is_id(value: str, name: str, lead: str) -> bool:
    """Recognise a commit hash or a UUID, unless a query string or a name like `MAPS_KEY` says otherwise."""
    if lead.endswith(("?", "&")) or (name.isupper() and "_" in name):
        return False
    return bool(re.search(r"[0-9a-f]{40}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", value.lower()))
