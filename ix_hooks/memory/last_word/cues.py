"""What a turn does in a conversation, by its wording: it proposes, answers, corrects, or does not know."""

from ix_hooks.core.search.prose import Phrases, is_question, plain, sentences_of

# The part of a long text in which a cue counts. What follows the beginning of a prompt is usually pasted.
_OPENING, _CLOSING = 400, 400

_PROPOSALS = Phrases(
    """i recommend, id recommend, i would recommend, recommendation, recommended, i suggest, id suggest,
    i would suggest, my suggestion, i propose, id go, i would go, id use, i would use, id pick, id choose,
    id lean, i lean, id start, id put, id keep, id do, id add, id move, i would, we could, we should,
    you could, you should, option a, option 1, two options, three options, two ways, three ways, the options,
    one option, cleanest, my default, unless you, best fit, best option, simplest fix, my pick, my vote,
    my plan, the plan, let me know, say the word, if you agree, your call, ich empfehle, ich würde,
    ich schlage, je recommande, je propose, recomiendo, propongo, sugiero, recomendo, sugiro, consiglio,
    рекомендую, предлагаю"""
)
_ORDERS = Phrases(
    """add, fix, make, write, run, rename, create, update, bump, remove, delete, show, put, set, sort, format,
    generate, implement, build, move, change, enable, turn, convert, export, tidy, clean, commit, push, list,
    document, explain, refactor, upgrade, install, support, log, print, hide, give, check, mention, pin, tag,
    replace, swap, drop, switch"""
)
_QUESTIONS = Phrases("what, whats, how, where, which, why, does, do the, is, are")
_NEW_SUBJECTS = Phrases(
    "also, and also, by the way, btw, unrelated, separately, next, meanwhile, another thing"
)
_COURTESIES = """also and now next then ok okay k hm hmm thanks thank you great good nice cool please can
    could would lets"""
_ANSWERS = Phrases(
    """yes, yeah, yep, yup, sure, agreed, correct, fine, no, nope, nah, not, neither, both, none, dont,
    do not, do it, do that, do both, go, lets go, lets not, sounds good, please do, please dont, rather,
    id rather, i would rather, i prefer, id prefer, the first, the second, the third, the last, the former,
    the latter, first one, second one, option, later, skip, leave, keep, only, just, but, ok but,
    we cant, we cannot, we dont, too, ja, nein, oui, non, si, sí, sì, sim, não, nee, да, нет"""
)
_CORRECTIONS = Phrases(
    """actually, instead, i was wrong, thats wrong, that was wrong, is wrong, mistake, mistaken, my bad,
    correction, scratch that, strike that, never mind, nevermind, forget that, forget what, disregard,
    ignore that, ignore what, on second thought, on second thoughts, on reflection, changed my mind,
    change of plan, change of plans, after all, turns out, turned out, no longer, revert, undo,
    take that back, retract, misread, misspoke, red herring, ruled out, rules out, real cause, actual cause,
    real culprit, real problem, real reason, it was not, it wasnt, was not the, wasnt the, isnt the,
    is not the, never the, didnt help, didnt work, didnt fix, did not help, did not work, did not fix,
    no change, i meant, make that, youre right, you are right, doch, stattdessen, falsch, nicht mehr, en fait,
    finalement, plutôt, en realidad, en vez, en lugar, ya no, na verdade, em vez, invece, in realtà, вместо,
    ошибся, ошиблась, на самом деле, больше не"""
)
# These say that something changes, and not that it is what was said before.
_CHANGES = Phrases(
    """wrong, back to, still, sorry, wait, switch, switched, switching, moved, replace, replaced, remove,
    removed, make it, now"""
)
_WITHDRAWALS = Phrases(
    """anymore, any more, forget, reverted, roll back, rolled back, drop, dropped, rip out, scrap, scrapped,
    ditch, ditched, lifted, gone off, stop using, stopped using, we left, moved off, moved away, switch to,
    switched to, switching to, from now on, as of, retired, cancelled, canceled"""
)
_PERMISSIONS = Phrases(
    """you can, you may, we can, can have, may have, is fine, are fine, is allowed, are allowed, ok to,
    feel free"""
)
_DOUBTS = Phrases(
    """i am not sure, im not sure, not sure, i am not certain, im not certain, i am unsure, im unsure,
    i dont know, i do not know, i cant tell, i cannot tell, i cant say, i cannot say, no idea,
    i have no record, i dont have any record, i dont have a record, i dont recall, i dont remember,
    i have no memory, i dont have any memory, i dont have enough, i do not have enough, i have no way,
    i couldnt determine, i could not determine, i cant determine, i cannot determine, hard to say,
    i couldnt find, i could not find, i cant find, i cannot find, ich bin nicht sicher,
    ich bin mir nicht sicher, ich weiß nicht, je ne sais pas, je ne suis pas sûr, no estoy seguro, no lo sé,
    não tenho certeza, non sono sicuro, не уверен, не знаю"""
)


def ends_in_question(reply: str) -> bool:
    return any(map(is_question, sentences_of(reply[-_CLOSING:])[-2:]))


def proposes(text: str) -> bool:
    return _PROPOSALS.occur_in(plain(text))


def recommends(sentence: str) -> bool:
    return _PROPOSALS.begin(plain(sentence)) or "recommend" in sentence.lower()


def is_open(reply: str) -> bool:
    """Say whether a reply waits for the user's word."""
    return ends_in_question(reply) or proposes(reply)


def is_order(prompt: str) -> bool:
    return _ORDERS.begin(_opening(prompt))


def is_request(prompt: str) -> bool:
    """Say whether a prompt begins with an order or a question, and so is no reaction to what came before."""
    return is_order(prompt) or _QUESTIONS.begin(_opening(prompt)) or is_question(prompt[:_OPENING])


def changes_subject(prompt: str) -> bool:
    return _NEW_SUBJECTS.begin(plain(prompt[:_OPENING]))


def _opening(prompt: str) -> str:
    """Return a prompt's plain beginning, after any "ok, now please"."""
    words, courtesies = plain(prompt[:_OPENING]).split(), _COURTESIES.split()
    while words and words[0] in courtesies:
        del words[0]
    return f" {' '.join(words)} "


def answers(prompt: str) -> bool:
    """Say whether a prompt begins as an answer does."""
    return bool(chosen_label(prompt)) or _ANSWERS.begin(plain(prompt[:_OPENING]))


def chosen_label(prompt: str) -> str:
    """Return the `b` of "B, please" or the `2` of "go with option 2", or nothing."""
    words = prompt[:_OPENING].split()[:6]
    for place, word in enumerate(words):
        label = word.strip(".,:;!()#*").lower()
        if len(label) != 1 or label not in "abcdef123456789":
            continue
        if label != "a" or word[0] == "A" or word != label or place == len(words) - 1:
            return label
    return ""


def corrects(text: str) -> bool:
    return _CORRECTIONS.occur_in(plain(text[:_OPENING]))


def changes(text: str) -> bool:
    return corrects(text) or withdraws(text) or _CHANGES.occur_in(plain(text[:_OPENING]))


def withdraws(text: str) -> bool:
    return _WITHDRAWALS.occur_in(plain(text[:_OPENING]))


def permits(text: str) -> bool:
    return _PERMISSIONS.occur_in(plain(text[:_OPENING]))


def doubts(sentence: str) -> bool:
    return _DOUBTS.occur_in(plain(sentence))


def is_unsure(reply: str) -> bool:
    """Say whether a reply opens by not knowing. A doubt further on qualifies something that it does know."""
    return any(map(doubts, sentences_of(reply[:_OPENING])[:1]))


def states_something(prompt: str) -> bool:
    """Say whether a prompt tells something, beside what it asks."""
    told = (sentence for sentence in sentences_of(prompt) if not is_question(sentence))
    return any(len(sentence.split()) > 3 and not is_request(sentence) for sentence in told)
