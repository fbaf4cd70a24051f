"""Recall in languages other than English."""

# ruff: noqa: RUF001

import pytest

from ix_hooks.core.search.foreign_prompts import opens_with_question_word, request_verb_terms
from ix_hooks.core.search.query import Query
from ix_hooks.core.search.terms import ENGLISH, language_of, terms_of, words_of
from ix_hooks.memory.item import MEMORY, Item
from ix_hooks.memory.keywords import Filter, Keywords
from ix_hooks.memory.schema import MEMORY as FILE
from ix_hooks.memory.writer import writing
from tests.support.memory import injected, store


def matched(texts, prompt):
    """Store texts, and return how many of a prompt's terms they hold, and how many it has."""
    with writing() as writer:
        for text in texts:
            writer.add(Item(scope="global", source=MEMORY, text=text))
    query = Query(prompt)
    with FILE.reading() as database:
        return len(Keywords(database, query, Filter(["global"])).counts), len(query.weights)


@pytest.mark.parametrize(
    "text, prompt",
    [
        ("Платёж уходит в очередь", "что с платежами в очереди"),
        ("Коммит содержит список ошибок", "коммиты ошибки"),
        ("Οι πληρωμές περνούν από τον διακομιστή", "πληρωμη διακομιστες"),
        ("Die Rechnungen werden nach den Prüfungen gesendet", "Wo ist die Prüfung der Rechnung?"),
        ("Die Rechnungen werden nach den Prüfungen gesendet", "Rechnung Pruefung"),
        ("Die Rechnung wird nach der Prüfung gesendet", "Rechnungen Prufungen"),
        ("Rechnungen Prüfungen", "Was ist mit den Rechnungen und den Prüfungen?"),
        ("Der Fehler ist in parse_etags und nicht im Caching", "cache etags"),
        ("Les factures sont vérifiées par le serveur", "facture verifiee"),
        ("Le deployment est fait avec des retries", "what about the retry of deployments"),
        ("The deployment has three retries", "Pourquoi les retries du deployment ?"),
        ("Las facturas se validan con la configuración", "¿Cómo validamos las configuraciones?"),
        ("As configurações não são validadas", "como validar configuracao"),
        ("Le fatture non vengono salvate", "salvare fattura"),
        ("De betalingen worden niet naar de wachtrijen gestuurd", "betaling wachtrij"),
        ("Fakturorna ska skickas till kunderna", "faktura kunden"),
        ("Fakturaene skal ikke sendes til kundene", "faktura kunden"),
        ("Betalingerne skal ikke sendes af kunderne", "betaling kunden"),
        ("Faktury są wysyłane przez serwer", "fakturami serwera"),
        ("Faktury jsou uloženy na serveru", "fakturou servery"),
        ("Laskut ovat aina palvelimella", "laskuja palvelimelle"),
        ("Faturalar için bir sunucu var", "faturayı sunucuda"),
        ("Facturile sunt trimise către serverul nostru", "factura serverului"),
        ("A számlák nem a szerveren vannak", "számlákat szerverek"),
    ],
)
def test_two_words_match_as_two_terms_whatever_their_endings(box, text, prompt):
    assert matched([text], prompt) == (2, 2)


@pytest.mark.parametrize(
    "text, prompt",
    [
        ("Die Rechnung ist für den Kunden", "Wo ist die Datei für den Drucker?"),
        ("C'est pour les factures que nous avons une file", "Qu’est-ce que nous avons pour les images ?"),
        ("Это то, что нужно для сервера", "Что это и для чего нужно окно?"),
        ("The port is open", "portal"),
    ],
)
def test_unrelated_texts_share_nothing(box, text, prompt):
    assert matched([text], prompt)[0] == 0


@pytest.mark.parametrize(
    "text",
    [
        "workers die",
        "pour water",
        "pros con van son",
        "Need for external support",
        "Los Angeles office",
        "MIT license, DES cipher",
        "var el = os.path",
        "take non-default values",
        "The café's naïve menu",
    ],
)
def test_english_keeps_its_terms(text):
    assert terms_of(text) == terms_of(text, ENGLISH)


def test_stems_are_those_that_stores_hold():
    """If another version of Snowball fails this, it needs a migration."""
    assert terms_of("настройками серверов") == ["настройк", "сервер"]
    assert terms_of("Rechnungen", "german") == ["rechnung", "rechnungen"]
    assert terms_of("configurações", "portuguese") == ["configur", "configuraco"]


def test_english_is_told_from_what_it_quotes():
    assert language_of(words_of('Why does the page say "Die Datei wurde nicht gefunden" there?')) == ENGLISH


@pytest.mark.parametrize(
    "prompt, asks",
    [
        ("Почему падает сборка", True),
        ("Warum ist der Export langsam", True),
        ("por que falla la exportación", True),
        ("Qu’est-ce qui casse les factures", True),
        ("Исправь сборку", False),
        ("Mach den Export bitte schneller", False),
        ("comment out this line", False),
        ("", False),
    ],
)
def test_question_words(prompt, asks):
    assert opens_with_question_word(words_of(prompt)) == asks


def test_request_verbs():
    prompt = "Добавьте таймаут"
    assert request_verb_terms(words_of(prompt)) & set(terms_of(prompt)) == set(terms_of("добавить"))
    assert request_verb_terms(words_of("Add a timeout to the client")) == set()


def test_the_hook_recalls_russian_with_other_endings(repo):
    store(repo, "Платежи отправляются через очередь, потому что банковский шлюз падает")
    assert "через очередь" in injected(repo, "Почему мы отправляем платёж в очереди?")
    assert injected(repo, "Почему это не работает через прокси?") == ""


def test_english_does_not_load_snowball(repo):
    store(repo, "The billing database is on port 5433")
    done = repo.cli("memory", "recall", "billing ports", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert ("5433" in done.stdout, "sqlite3" in done.stderr, "Stemmer" in done.stderr) == (True, True, False)
