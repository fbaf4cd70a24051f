# ruff: noqa: RUF001
"""How a standing rule is worded in the main European languages besides English."""

import re
from typing import NamedTuple


class Wording(NamedTuple):
    """Each field is a pattern. `verbs` are the forms in which an order is given."""

    henceforth: str
    ever: str
    verbs: str


_WORDINGS = {
    "German": Wording(
        "ab jetzt|ab sofort|von nun an|von jetzt an|in zukunft|(?:zu)?künftig|in diesem (?:repo|projekt)",
        "niemals|nie|stets|immer(?! noch| wenn| wieder)",
        "(?:verwend|benutz|nutz|schreib|bearbeit|committ|push|lösch|(?:aus)?führ|antwort|frag|mach|test|lass"
        "|editier|installier|anfass)(?:en?)?|änder[en]|nimm",
    ),
    "Dutch": Wording(
        "vanaf nu|voortaan|in dit project",
        "nooit|altijd",
        "(?:gebruik|wijzig|bewerk|verwijder|push|antwoord|draai)(?:en)?|schrijf|schrijven|commit|voer|vraag",
    ),
    "French": Wording(
        "désormais|dorénavant|[àa] partir de maintenant|[àa] l'avenir|dans ce (?:projet|dépôt)",
        "jamais|toujours(?! pas)",
        "(?:utilis|modifi|touch|lanc|supprim|pouss|ajout|demand|édit|exécut|committ?)(?:e[zr]?|ons)"
        "|écri(?:s|vez|re)|répond(?:s|ez|re)|fais|faites|mets|mettez",
    ),
    "Spanish": Wording(
        "a partir de ahora|de ahora en adelante|desde ahora|en adelante|en este (?:proyecto|repo)",
        "nunca|jamás|siempre(?! que)",
        "(?:us|utiliz|utilic|edit|modific|modifiqu|toc|toqu|ejecut|borr|elimin|pregunt|cambi)(?:ar?|es|amos)"
        "|escrib(?:e|as|ir)|respond(?:e|as|er)|haz|hagas|subas|añad(?:e|as)",
    ),
    "Portuguese": Wording(
        "a partir de agora|de agora em diante|daqui (?:em diante|pra frente|para frente)|neste projeto",
        "nunca|jamais|sempre(?! que)",
        "(?:us|utiliz|edit|alter|modifiqu|execut|rod|apagu|pergunt|adicion)(?:e|ar|amos)|escreva|responda|faça",
    ),
    "Italian": Wording(
        "d'ora in (?:poi|avanti)|da ora in (?:poi|avanti)|da adesso(?: in poi)?|in questo (?:progetto|repo)",
        "mai|sempre",
        "(?:us|utilizz|modific|tocc|cancell|lanci|committ)(?:a|are|ate|iamo)|scriv(?:i|ere)|esegui|rispondi"
        "|chiedi|aggiungi|fai|fare",
    ),
    "Polish": Wording(
        "od teraz|odtąd|od tej pory|w tym projekcie",
        "nigdy|zawsze",
        "(?:używ|zmieni|uruchami|usuw|odpowiad|pyt|rusz|rób)(?:aj|ajcie|amy)?|(?:edyt|modyfik|commit|stos)uj|pisz",
    ),
    "Russian": Wording(
        "с этого момента|отныне|впредь|в дальнейшем|в этом (?:проекте|репозитории)",
        "никогда|всегда",
        "(?:используй|редактируй|меняй|изменяй|трогай|запускай|удаляй|пиши|отвечай|спрашивай|делай|добавляй"
        "|коммить|пушь|правь|проверяй)(?:те)?|используем",
    ),
}
_POLITE = r"(?:(?:bitte|und|et|y|e|en|i|и|por favor|per favore|s'il te plaît|пожалуйста|proszę)\W+)*"
_NOT = r"(?:(?:ne|no|non|não|nie|не|bitte|on) |n')?"


def _pattern(wording: Wording) -> str:
    henceforth, ever, verb = (f"(?:{part})\\b" for part in wording)
    forms = (
        rf"{henceforth}\W+(?:(?:{ever}|bitte) )*{_NOT}{verb}",
        rf"{_NOT}{ever} {_NOT}{verb}",
        rf"{_NOT}{verb} (?:\S+ ){{0,3}}(?:{ever}|{henceforth})",
        rf"(?:{henceforth}|{ever}) [^,]* (?=\w+n\W*$){verb}",  # an infinitive at the end
    )
    return "|".join(forms)


_RULE = re.compile(f"{_POLITE}(?:{'|'.join(map(_pattern, _WORDINGS.values()))})")


def is_rule_in_another_language(sentence: str) -> bool:
    """Judge a sentence in lower case."""
    return bool(_RULE.match(sentence))
