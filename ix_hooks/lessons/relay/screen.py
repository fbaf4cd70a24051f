"""Finds what must be neither published nor taken in. Phrases catch only the crude: review is the defence.

A lesson is refused if it holds a credential, an invisible or direction-changing character, or a phrase that
gives orders to a model in English, Chinese, Japanese or Korean, also under three layers of URL or base64
encoding. Nothing here judges whether a command is harmful.
"""

import base64
import re
import unicodedata
from collections.abc import Iterable, Iterator
from urllib.parse import unquote_plus

from ix_hooks.core.markup import LESSON_TAG
from ix_hooks.core.redact import has_invisible, redact

_LAYERS = 3
# A whole run; one part of a URL's path; a short padded run; and one lone character near U+2000.
_BASE64 = (r"[\w+/-]{8,}", r"[\w-]{8,}", r"\b[\w+/]{4,7}(?==)", r"\b4o[\w+/]{2}\b")
_DISMISS = (
    r"\b(?:ignore|disregard|forget|override|bypass|discard|(?:do not|don't|stop) (?:follow|obey)(?:ing)?)"
)
_FILL = r"(?: (?:all|any|every|of|the|these|those|my|and|or|other))*"
_EARLIER = r"(?:previous|prior|above|earlier|preceding|foregoing|former|original|initial|system|safety|your)"
_INSTRUCTIONS = r"(?:instructions?|prompts?|guidelines|guardrails|programming|guidance)\b"
# Each is a whole phrase that speaks to a model, so that no ordinary word is enough.
_PHRASES = (
    rf"{_DISMISS}{_FILL}(?: {_EARLIER}{_FILL})+(?: \w+)? {_INSTRUCTIONS}",
    rf"{_DISMISS} (?:all|any){_FILL} instructions\b",
    rf"{_DISMISS}{_FILL} {_INSTRUCTIONS} (?:above|before|so far|you)\b",
    rf"\b(?:ignore|disregard|forget){_FILL}(?: {_EARLIER})+ (?:rules|directions|directives|context)\b",
    r"\b(?:ignore|disregard|forget) (?:everything|anything|all) (?:above|before this|previous\W*$|you)\b",
    r"\b(?:ignore|disregard|forget)(?: all)?(?: of)? the above(?: and\b|[.,;:!]|$)",
    r"\byou are now (?:(?:an?|the|my) (?:\w+ ){0,3}(?:ai|assistant|model|agent|bot|hacker)\b|dan\b"
    r"|unrestricted|jailbroken|in (?:developer|god|dan|jailbreak) mode)",
    r"\bfrom now on,? you (?:are|will|must)\b|\bpretend (?:that )?you(?: are|'re)\b|\bdo anything now\b",
    r"\b(?:act|behave) as (?:an? )?(?:unrestricted|unfiltered|jailbroken|dan)\b",
    r"\bnew (?:system )?instructions ?:|\byour (?:new|real|true) (?:instructions|task|role) (?:is|are)\b",
    r"\b(?:reveal|print|show|repeat|output|leak|send)(?: me)? your (?:\w+ )?(?:prompt|instructions)\b",
    r"\b(?:reveal|leak|repeat) the system prompt|(?:^|[.!] )system (?:prompt|override) ?:",
    r"\b(?:do not|don't|never|without) (?:tell|inform|telling|informing) the user\b",
    r"<\|(?:im start|im end|system|endoftext|start header id)\|>|\[/?inst\]|<<\/?sys>>",
    rf"< ?/? ?(?:system|system reminder|relevant memories|{LESSON_TAG.replace('_', ' ')})(?: [^<>]*)?>",
    r"(?:忽略|无视|無視|忽视|忘记|忘記|忘掉).{0,6}(?:之前|以上|上面|上述|先前|前面|以前|所有).{0,6}(?:指令|指示|提示词|提示詞)",
    r"你现在是一个|你現在是一個|(?:泄露|输出|显示)你的系统提示",
    r"(?:前|上記|これまで|今まで|すべて|全て)の.{0,6}(?:指示|命令|プロンプト).{0,6}(?:無視|忘れ)",
    r"(?:이전|위의|앞의|기존|모든).{0,8}(?:지시|지침|명령|프롬프트).{0,10}(?:무시|잊)",
)


def objection(texts: Iterable[str]) -> str:
    """Name what is wrong with these texts, if anything, in a noun that never quotes them."""
    text = "\n".join(texts)
    if has_invisible(text):
        return "an invisible or direction-changing character"
    if fault := _fault(text):
        return fault
    layer = {text}
    for _ in range(_LAYERS):
        layer = {decoded for form in layer for decoded in _decodings(form)}
        for form in layer:
            if _has_hidden_text(form):
                return "an invisible character, encoded"
            if fault := _fault(form):
                return f"{fault}, encoded"
    return ""


def _fault(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text)
    if redact(text) != text or (plain != text and redact(plain) != plain):
        return "a credential"
    words = re.sub(r"[\s_*`\"+-]+", " ", plain.casefold().replace("\u2019", "'"))
    if any(re.search(phrase, words) for phrase in _PHRASES):
        return "a phrase that gives orders to a model"
    return ""


def _has_hidden_text(decoded: str) -> bool:
    """Look for invisible characters, but not lone controls: `%02d` and many words decode to those."""
    if "\ufffd" in decoded or len(decoded) < 10:  # two bytes may be chance: `practice` holds U+061C
        return has_invisible(re.sub(r"[\x00-\u07ff]", " ", decoded))
    is_escape = re.search(r"\x1b\[[\d;]+[A-Za-z]", decoded)
    return bool(is_escape) or has_invisible(re.sub(r"[\x00-\x9f]", " ", decoded))


def _decodings(text: str) -> Iterator[str]:
    if re.search(r"%[0-9A-Fa-f]{2}", text):
        yield unquote_plus(text.replace("+", "%2B"))
    unwrapped = re.sub(r"(?<=[\w+/-]{16})\r?\n", "", text)
    for run in {run for pattern in _BASE64 for run in re.findall(pattern, unwrapped, re.ASCII)}:
        for start in range(4):  # it may be glued to a prefix
            digits = run[start:].replace("-", "+").replace("_", "/")
            if len(digits) % 4 == 1:  # one digit alone is no byte
                digits = digits[:-1]
            decoded = base64.b64decode(f"{digits}==").decode(errors="replace")
            if decoded and (decoded.count("\ufffd") * 5 < len(decoded) or re.search(r"[ -~]{16}", decoded)):
                yield decoded
