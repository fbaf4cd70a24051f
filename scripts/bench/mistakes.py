"""`verify` on the mistakes that agents make, seeded into the compiler sets and into each `--app`.

Each seeder yields mistakes that are certain. Those of one kind are made together, each in a file of its own,
and one is *caught* if a break stands at its line or, where it has none, names the word that it brought.
The seeders share no code with the product.

Names, members and arguments are seeded only at calls that a compiler resolved in a library. In an application
more values come from dependencies, and are not judged. Most of Python's misses are in classes with
`__getattr__` or a dependency's base, which may have any member. In the missed Go and Java fields, what the
seeder took for a use is another type's member. The manual's figures are with linkding, miniflux, commafeed
and memos as the applications.
"""

import json
import random
import re
from collections import Counter, defaultdict
from itertools import count
from typing import NamedTuple

import seeds
from accuracy import SETS

PER_PROJECT = 15
LANGUAGES = {"py": "Python", "ts": "TypeScript", "go": "Go", "java": "Java"}
_LEFT_OUT = re.compile(
    r"(?i)(?:^|/)(?:tests?|docs?|examples?|migrations|gen|e2e)/|[._](?:test|spec|d|gen|pb)\."
)
_NO_CODE = re.compile(
    r'''(?s)""".*?"""|\'\'\'.*?\'\'\'|/\*.*?\*/|`.*?`|(?://|#)[^\n]*|"(?:\\.|[^"\\\n])*"|'[^'\n]*\''''
)
_NUMBERS = count()


class Mistake(NamedTuple):
    path: str
    text: str
    line: int = 0
    word: str = ""


class Project:
    """One language's files, their code without strings and comments, and a compiler's resolved calls."""

    def __init__(self, root, language, rows, chance):
        self.language, self.chance = language, chance
        files = [*root.rglob(f"*.{language}"), *root.rglob("*.tsx" if language == "ts" else "*.none")]
        paths = sorted(str(file.relative_to(root)) for file in files)
        self.texts = {path: (root / path).read_text() for path in paths if not _LEFT_OUT.search(path)}
        self.code = {
            path: _NO_CODE.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)
            for path, text in self.texts.items()
        }
        self.everything = "\n".join(self.code.values())
        self.calls = [row for row in rows if row["target_file"] in self.texts and row["file"] in self.texts]
        chance.shuffle(self.calls)

    def matches(self, pattern):
        """Each place in the code where a pattern fits, in a random order."""
        found = [
            (path, each) for path, code in self.code.items() for each in re.finditer(pattern, code, re.M)
        ]
        return self.chance.sample(found, len(found))

    def call_sites(self, before):
        """Each resolved call whose name follows the pattern `before`, with the offset of its bracket."""
        for row in self.calls:
            code = self.code[row["file"]]
            start = _offset(code, row["line"])
            line = code[start:].partition("\n")[0]
            if (
                row["name"].startswith("__")
                or "type: ignore" in self.texts[row["file"]][start : start + len(line)]
            ):
                continue  # which a seed would make a private name, or which is meant to be wrong
            found = re.search(rf"{before}{re.escape(row['name'])}\(", line)
            if found and line.count(row["name"]) == 1:
                yield row, start + found.end() - 1

    def edited(self, path, start, end, new):
        return self.texts[path][:start] + new + self.texts[path][end:]

    def occurs(self, pattern):
        return bool(re.search(pattern, self.everything, re.M))


def _offset(text, line):
    return sum(len(row) + 1 for row in text.split("\n")[: line - 1])


def _word():
    return f"Seeded{next(_NUMBERS)}x"


def unparsed(project):
    """A bracket is dropped. The parser may notice that far from where it was."""
    for path, found in project.matches(r"(?<=\w)\(|\)(?=[;:]?$)|^\s*\}$"):
        yield Mistake(path, project.edited(path, found.end() - 1, found.end(), " "))


def conflict(project):
    for path, found in project.matches(r"^.*\breturn\b.*\n"):
        line = project.texts[path][found.start() : found.end()]
        yield Mistake(
            path, project.edited(path, *found.span(), f"<<<<<<< HEAD\n{line}=======\n>>>>>>> side\n")
        )


def undefined_name(project):
    for row, at in project.call_sites(r"(?<![.\w])"):
        if row["name"] not in ("super", "this"):
            yield Mistake(row["file"], project.edited(row["file"], at, at, _word()), row["line"])


def missing_member(project):
    for row, at in project.call_sites(r"\."):
        yield Mistake(row["file"], project.edited(row["file"], at, at, _word()), row["line"])


def missing_import(project):
    """The end of a file's name, or of an imported name, is changed."""
    if not project.calls:
        return
    own = Counter(row["target_file"].removeprefix("src/").partition("/")[0] for row in project.calls)
    top = own.most_common(1)[0][0]
    patterns = {
        "py": rf"^from (?:\.|{top}\.)[\w.]+(?= import)|^from (?:\.|{top}\.)[\w.]+ import \w+",
        "ts": r"^import \{ \w+(?=.* from '\.)|^import .* from '\.[^']*\w(?=')",
        "go": r'^\t"[\w./]+/(?:ast|text|util|parser|renderer)(?=")',
        "java": rf"^import (?:static )?{top}\.[\w.]+(?=;)",
    }
    for path in project.chance.sample(sorted(project.texts), len(project.texts)):
        text = project.texts[path]
        places = [
            each
            for each in re.finditer(patterns[project.language], text, re.M)
            if project.code[path][each.start()] != " "
        ]
        if places:
            at = project.chance.choice(places).end()
            yield Mistake(path, project.edited(path, at, at, _word()), text.count("\n", 0, at) + 1)


def wrong_arguments(project):
    """An unknown keyword in Python, and elsewhere more arguments than anything takes."""
    for row, at in project.call_sites(r"\b"):
        path, home = row["file"], project.code[row["target_file"]]
        is_class = row["name"][0].isupper() and project.language != "go"
        declared = seeds.bracketed(home, home.find("(", _offset(home, row["target_line"])), False)[0]
        given, closing = seeds.bracketed(project.code[path], at, False)
        is_open = re.search(
            r"\*|\.\.\.| for ",
            " ".join(declared + given).replace(" *", "" if project.language == "go" else " *"),
        )
        if (
            is_class
            or is_open
            or closing == at
            or seeds.definitions(row["name"], project.language, home) != 1
        ):
            continue
        written = project.texts[path][at + 1 : closing].strip()
        extra = "seeded=1" if project.language == "py" else ", ".join("0" * 12)
        comma = ", " if written and not written.endswith(",") else ""
        if "\n" not in project.texts[path][at:closing]:
            yield Mistake(path, project.edited(path, closing, closing, comma + extra), row["line"])


_FIELDS = {
    "py": r"^ +self\.(?P<name>\w{4,})(?:: [^=\n]+)? = "
    r"|^    (?P<other>\w{4,})(?:: [\w\[\], |.]+$| = models\.)",
    "ts": r"^ +(?:(?:public|private|protected|readonly) )*(?P<name>\w{4,})\??: [^=\n(){]+;$",
    "go": r"^\t(?P<name>\w{4,}) +[\w*\[\].]+ *$",
    "java": r"^[ \t]+(?:private|protected|public) (?:static |final )*[\w<>\[\], ?]+ (?P<name>\w{4,})(?: =|;)",
}


def renamed_field(project):
    """A field that is read, and whose name is given nowhere else, is renamed where it is declared."""
    reads, givings = Counter(), Counter()
    for dot, name, assignment in re.findall(r"(\.?)(\w+)((?:: [^=\n]+)? =(?!=))?", project.everything):
        tally = reads if dot and not assignment else givings
        tally[name] += 1
    for path, found in project.matches(_FIELDS[project.language]):
        name, end = found[found.lastgroup], found.end(found.lastgroup)
        if reads[name] and givings[name] == 1:
            yield Mistake(path, project.edited(path, end, end, _word()), word=name)


def required_field(project):
    """A record that is constructed, or a component that is shown, requires one thing more."""
    patterns = {
        "py": r"^(?:@dataclass.*\nclass (\w+):|class (\w+)\((?:\w+\.)?NamedTuple\):)\n(?![^=(]*=)",
        "ts": r"^(?:export )?(?:interface|type) (\w+)Props (?:= )?\{\n",
        "go": r"(?!)",
        "java": r"\brecord (\w+)\((?=\w)|^@RequiredArgsConstructor\n(?:@.*\n)*public class (\w+) \{\n",
    }
    for path, found in project.matches(patterns[project.language]):
        name, word = found[found.lastindex], _word()
        use = {
            "py": rf"(?<!class )\b{name}\([^*]",
            "ts": rf"<{name}\s[^{{]*?>|<{name} \w+=",
            "java": rf"new {name}\(",
        }
        field = {
            "py": f"    {word}: int\n",
            "ts": f"  {word}: string\n",
            "java": f"private final int {word};\n",
        }
        new = f"int {word}, " if "record" in found[0] else field[project.language]
        if project.occurs(use[project.language]):
            yield Mistake(path, project.edited(path, found.end(), found.end(), new), word=word)


def unimplemented(project):
    """An interface or an abstract base that something implements gains a method."""
    patterns = {
        "py": r"^class (\w+)\((?:abc\.)?ABC\):\n",
        "ts": r"^(?:export )?interface (\w+)\b.*\{\n",
        "go": r"^type (\w+) interface \{\n(?=\s*\w)",
        "java": r"^(?:public )?interface (\w+)\b.*\{\n",
    }
    for path, found in project.matches(patterns[project.language]):
        name, word = found[1], _word()
        implemented = {
            "py": rf"^class \w+\({name}\):",
            "ts": rf"^(?:export )?class .* implements .*\b{name}\b",
            "go": rf"\) (?:\w+\.)?{name} \{{\n\treturn &\w+\{{",
            "java": rf"^(?:public |final )*class .* implements .*\b{name}\b",
        }
        method = {
            "py": f"    @abstractmethod\n    def {word}(self): ...\n",
            "ts": f"  {word}(): void;\n",
            "go": f"\t{word}()\n",
            "java": f"    void {word}();\n",
        }
        if project.occurs(implemented[project.language]):
            yield Mistake(
                path, project.edited(path, found.end(), found.end(), method[project.language]), word=word
            )


SEEDERS = (
    unparsed,
    conflict,
    undefined_name,
    missing_member,
    missing_import,
    wrong_arguments,
    renamed_field,
    required_field,
    unimplemented,
)


def run(bench, seed=0):
    caught, made = Counter(), Counter()
    for root, rows in _sources(bench):
        bench.run(["ix-hooks", "map"], root)
        for language in LANGUAGES:
            project = Project(root, language, rows, random.Random(f"{root.name} {seed}"))
            if len(project.texts) < 10:
                continue
            for seeder in SEEDERS:
                for is_caught in _try(bench, root, project, seeder):
                    made[language, seeder] += 1
                    caught[language, seeder] += is_caught
    for language, name in LANGUAGES.items():
        for seeder in SEEDERS:
            if total := made[language, seeder]:
                share = 100 * caught[language, seeder] / total
                what = f"{name}, {seeder.__name__.replace('_', ' ')}, % caught"
                bench.report(what, share, least=95, note=f"of {total}")


def _sources(bench):
    if bench.data:
        for name, (folder, _) in SETS.items():
            if name not in ("goldmark", "jsoup") or (bench.sources / folder).exists():
                lines = (bench.data / "calls" / f"{name}.jsonl").read_text().splitlines()
                yield bench.repo(folder), [json.loads(line) for line in lines]
    for folder, *_ in bench.apps:
        yield bench.repo(folder.name, source=folder), []


def _try(bench, root, project, seeder):
    """Make the mistakes of one kind, and say of each whether it was caught."""
    chosen = {}
    for mistake in seeder(project):
        chosen.setdefault(mistake.path, mistake)
        if len(chosen) == PER_PROJECT:
            break
    if not chosen:
        return
    for path, mistake in chosen.items():
        (root / path).write_text(mistake.text)
    answer = json.loads(bench.run(["ix-hooks", "verify", "--format", "json"], root, check=False)[1])
    bench.git(root, "checkout", "-q", "--", ".")
    lines, words = defaultdict(set), set()
    for row in answer["results"]:
        lines[row["path"]] |= {0, row["line"]}
        words.update(re.findall(r"\w+", row["problem"]))
    for path, mistake in chosen.items():
        is_caught = mistake.word in words if mistake.word else mistake.line in lines[path]
        if not is_caught:
            print(f"    {root.name}, {seeder.__name__}: missed {path}:{mistake.line} {mistake.word}")
        yield is_caught
