"""Whether a prompt asks how the tests, the build or the lint are run, or asks to have them run.

It goes by whole words and by their beginnings, as a hook cannot afford to compile patterns for this.
"""
# ruff: noqa: RUF001

import re

from ix_hooks.lessons.lesson import BUILD, LINT, TESTS

# A word that ends in `*` stands for all that begin so.
_JOBS = {
    TESTS: "test tests tested testing testsuite* unittest* specs suite pytest jest vitest rspec phpunit "
    "teste* testy testen prueba* тест*",
    BUILD: "build builds built building rebuild compil* kompil* bauen baue сборк* собра* собир* скомпил*",
    LINT: "lint* eslint ruff mypy clippy rubocop formatter typecheck* линт*",
}
_RUNS = (
    "run runs running rerun ran execut* launch* invok* kick trigger "
    "ejecut* corro correr lanc* lanz* exécut* ausführ* ausfuehr* führe starte* laufen esegu* rodo rodar "
    "draai* uruch* запус* прогн*"
)
_COMMAND = "command commands cmd incantation script comando commande befehl команд*"
_WHICH = "what whats which qué cuál quelle welche* как*"
_HOW = "how way cómo como comment wie come hoe jak как"
_PASSES = "pass passes passing green succeeds"
# What may stand between "how" and a job's word that is itself the verb, and after that.
_FILLERS = (
    "do does did i we you one to can should would is are was it this that the a our my here there "
    "in on of for project repo repository app code codebase thing things stuff everything all locally "
    "usually normally properly again get gets please now changes change and se el le les la je man ich das "
    "proyecto projet projekt проект мне"
)
# With these the job's word is a thing to be made or discussed, and not to be run.
_OTHER_WORK = "write writing add adding create mock rename delete remove skip speed faster slow slower"
_UNSPACED_JOBS = {TESTS: ("测试", "テスト", "테스트"), BUILD: ("构建", "编译", "ビルド", "빌드")}
_UNSPACED_RUNS = ("运行", "执行", "跑", "実行", "走らせ", "실행", "돌리")
_REACH = 6  # words
_MAX_LENGTH = 2000


def jobs_asked(prompt: str) -> list[str]:
    text = prompt[:_MAX_LENGTH].lower().replace("type check", "typecheck").replace("type-check", "typecheck")
    jobs = []
    for clause in re.split(r"[.?!;,]\s|\n| and | then ", text):
        words = re.findall(r"\w+", clause)
        # A word alone is a heading or an item of a list, unless it is all that was said.
        if len(words) > 1 or words == text.split():
            jobs += [job for job in _JOBS if _asks_for(job, words)]
    if any(verb in text for verb in _UNSPACED_RUNS):
        jobs += [job for job, names in _UNSPACED_JOBS.items() if any(name in text for name in names)]
    return list(dict.fromkeys(jobs))


def _asks_for(job: str, words: list[str]) -> bool:
    for at in _places(words, _JOBS[job]):
        before, after = words[max(0, at - _REACH) : at], words[at + 1 : at + 1 + _REACH]
        if _places(before, _OTHER_WORK):
            continue
        if _places(before, _RUNS) or _places(after[:3], _RUNS) or _places(after[:2], _PASSES):
            return True
        is_question = _places(words[:3], _WHICH) or len(words) <= 3
        if is_question and _places([*before, *after[:1]], _COMMAND):
            return True
        # "How do I test this?", or just "build it".
        others = set(words) - {words[at]} - set(f"{_FILLERS} {_HOW} what s best right".split())
        if not others and (_places(before, _HOW) or set(before) <= {"please", "now", "can", "you"}):
            return True
    return False


def _places(words: list[str], vocabulary: str) -> list[int]:
    known = vocabulary.split()
    beginnings = tuple(word[:-1] for word in known if word.endswith("*"))
    return [at for at, word in enumerate(words) if word in known or word.startswith(beginnings)]
