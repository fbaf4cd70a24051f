"""Chooses the sentences by which a conversation is quoted: those on the subject, and those that settle it."""

from ix_hooks.core.markup import escaped, escaped_within, unattributed
from ix_hooks.core.search.prose import is_question, plain, sentences_of
from ix_hooks.core.search.query import excerpt
from ix_hooks.core.search.terms import language_of, terms_of, words_of
from ix_hooks.core.text import shares
from ix_hooks.memory.item import MID_TURN, Item
from ix_hooks.memory.last_word import cues

# What a sentence is worth beside the prompt's terms that it holds, of which a rare one is worth 1.
_OPENS, _CORRECTS, _IS_ANSWERED, _IS_CHOSEN = 1.0, 0.8, 1.2, 3.0
# The share of a sentence's worth that passes to the next, which often gives its reason.
_CARRIED = 0.6
_GAP = " … "


def quote_exchanges(exchanges: list[Item], worth: dict[str, float], limit: int) -> str:
    """Write "User: … Assistant: …" for each exchange, on one escaped line of at most `limit` characters."""
    speeches = []
    for place, exchange in enumerate(exchanges):
        answer = exchanges[place + 1].text if place + 1 < len(exchanges) else ""
        speeches.append(("Then User: " if place else "User: ", exchange.text, ""))
        if not cues.is_unsure(exchange.reply):
            speeches.append(("Assistant: ", unattributed(exchange.reply), answer))
    speeches = [speech for speech in speeches if speech[1]]
    room = limit - sum(len(speaker) + 1 for speaker, _, _ in speeches)
    limits = shares([len(escaped(text)) for _, text, _ in speeches], max(0, room))
    quotes = (
        speaker + escaped_within(_quote(text, answer, worth, share), share)
        for (speaker, text, answer), share in zip(speeches, limits, strict=True)
    )
    return " ".join(quotes)


def _quote(text: str, answer: str, worth: dict[str, float], limit: int) -> str:
    """Take the sentences that are worth most, and keep their order."""
    if len(escaped(text)) <= limit:
        return text
    sentences = [" ".join(sentence.split()) for sentence in sentences_of(text)]
    scores = _scores(sentences, answer, worth, _start_of_final_reply(text))
    ranked = sorted(range(len(sentences)), key=lambda place: -scores[place])
    if not ranked or len(sentences[ranked[0]]) + 2 * len(_GAP) > limit:
        return excerpt(text, worth, limit)
    chosen = set()
    room = limit - len(_GAP)
    for place in ranked:
        size = len(escaped(sentences[place])) + len(_GAP)
        if size <= room:
            chosen.add(place)
            room -= size
        elif room < limit / 4:
            break  # or the rest would be filled with headings and other scraps
    pieces = []
    for place, sentence in enumerate(sentences):
        if place in chosen:
            pieces.append(sentence)
        elif place == 0 or place - 1 in chosen:
            pieces.append(_GAP.strip())
    return " ".join(pieces)


def _start_of_final_reply(text: str) -> int:
    """Count the sentences of mid-turn findings, with which a reply may begin."""
    if text.startswith(MID_TURN):
        return len(sentences_of(text.partition("\n")[0]))
    return 0


def _scores(sentences: list[str], answer: str, worth: dict[str, float], start: int) -> list[float]:
    whole = " ".join(sentences)
    language = language_of(words_of(whole))
    terms_of(whole, language)  # stems every word at once
    label = cues.chosen_label(answer)
    scores = []
    carried = 0.0
    for place, sentence in enumerate(sentences):
        if place == start:
            carried = _OPENS
        score = sum(worth.get(term, 0) for term in set(terms_of(sentence, language)))
        if score and cues.changes(sentence):
            score += _CORRECTS
        if answer and is_question(sentence) and place >= len(sentences) - 2:
            score += _IS_ANSWERED
        if label and plain(sentence).removeprefix(" option").startswith(f" {label} "):
            score += _IS_CHOSEN
        scores.append(score + carried)
        carried = _CARRIED * max(score, carried)
    return scores
