"""The one table of settings. The environment beats `config.toml`, which beats the default."""

import os

from ix_hooks.core import config, context

_SYNONYMS = {"1": "on", "true": "on", "yes": "on", "0": "off", "false": "off", "no": "off", "none": "off"}
SWITCH = ("on", "off")
NUMBER = ("a number",)
SHARE = ("0 to 1",)
PATH = ("a path",)
TEXT = ("text",)
SECRET = ("text or `${VARIABLE}`",)
LIST = ("a list",)
TABLE = ("a table of lists",)
ENVIRONMENT = "environment"
# The keys of a table under `projects`.
PROJECT_KEYS = ("include", "exclude")

ALL: list["Setting"] = []


class Setting:
    def __init__(self, name: str, default: str, accepts: tuple[str, ...], description: str) -> None:
        self.name = name
        self.normal_key = config.normal_key(name)
        self.default = default
        self.accepts = accepts
        self.description = description
        ALL.append(self)

    @property
    def key(self) -> str:
        """Return the setting's name in `config.toml`."""
        return self.name.removeprefix("IX_").lower()

    def raw(self) -> object:
        """Return the value as it was given: text from the environment, or whatever the file holds."""
        return self.from_environment() or config.values().get(self.normal_key, "")

    def from_environment(self) -> str:
        """Return what the request's host gave, or else the environment."""
        return context.current().overrides.get(self.name) or os.environ.get(self.name, "").strip()

    def _given(self) -> str:
        return str(self.raw()).strip()

    def is_given(self) -> bool:
        """Say whether the user has set it, to a value that is understood."""
        return bool(self._given() and self.understand(self._given()))

    def value(self) -> str:
        """Return the value in its one spelling. If it is not understood, note that and use the default."""
        given = self._given()
        if not given:
            return self.default
        if understood := self.understand(given):
            return understood
        outcome = "nothing is stored, recalled or sent" if self in PRIVACY else f"using {self.default}"
        complaint = f"{self.name}={given} is not one of: {', '.join(self.accepts)}; {outcome}"
        context.current().complaints[self.name] = complaint
        return self.default

    def is_on(self) -> bool:
        return self.value() != "off"

    def number(self) -> float:
        return float(self.value())

    def origin(self) -> str:
        if not self.is_given():
            return "default"
        return ENVIRONMENT if self.from_environment() else "config.toml"

    def understand(self, given: str) -> str | None:
        """Return a value in its one spelling, or None if the setting does not accept it."""
        if self.accepts in (PATH, TEXT, SECRET, LIST, TABLE):
            return given
        if self.accepts in (NUMBER, SHARE):
            is_number = given.isascii() and given.replace(".", "", 1).isdigit()
            if not is_number or (self.accepts == SHARE and float(given) > 1):
                return None
            return given
        word = _SYNONYMS.get(given.lower(), given.lower())
        return next((choice for choice in self.accepts if choice.lower() == word), None)


class Follower(Setting):
    """A switch for a part of a hook. Whoever switched the hook off has asked for none of its parts."""

    def __init__(self, name: str, leader: Setting, description: str) -> None:
        super().__init__(name, leader.default, SWITCH, f"{description}. Unset, it follows `{leader.name}`")
        self._leader = leader

    def value(self) -> str:
        return super().value() if self._given() else self._leader.value()


HOOKS = Setting("IX_HOOKS", "on", SWITCH, "`off` silences every hook")
DEBUG_LOG = Setting("IX_DEBUG_LOG", "", PATH, "The file that hooks append their debug log to")
AUTO_INDEX = Setting("IX_AUTO_INDEX", "on", SWITCH, "Build a project's graph on first use")
MAP_DEBOUNCE = Setting(
    "IX_MAP_DEBOUNCE_SECONDS", "3", NUMBER, "The least time between two background maps of the embedded graph"
)
BRIEFING = Setting("IX_BRIEFING", "on", SWITCH, "`ix-briefing`: starting files, goals and decisions")
ISSUE_START = Setting("IX_ISSUE_START", "on", SWITCH, "Starting files for a session's first task")
ISSUE_START_MIN_CHARS = Setting(
    "IX_ISSUE_START_MIN_CHARS", "40", NUMBER, "The length from which a prompt counts as a task"
)
GREP_INTERCEPT = Setting(
    "IX_GREP_INTERCEPT", "off", SWITCH, "`ix-intercept` and `ix-bash`: hints on searches"
)
GREP_MAX_NAMES = Setting("IX_GREP_MAX_NAMES", "3", NUMBER, "The most names answered for one shell line")
BLOCK_ON_HIGH_CONFIDENCE = Setting(
    "IX_BLOCK_ON_HIGH_CONFIDENCE",
    "off",
    SWITCH,
    "Turns `ix-intercept` on, and lets it deny a search that the graph answers completely",
)
OUTPUT_STYLE = Setting(
    "IX_HOOK_OUTPUT_STYLE",
    "legacy",
    ("legacy", "structured"),
    'How a search is denied: `decision: "block"`, or `permissionDecision: "deny"`',
)
SKIP_SECRET_PATTERNS = Setting(
    "IX_SKIP_SECRET_PATTERNS", "on", SWITCH, "Do not look up a search pattern that resembles a token"
)
PRE_EDIT_GATE = Setting(
    "IX_PRE_EDIT_GATE",
    "off",
    (*SWITCH, "warn", "ask"),
    "`ix-pre-edit`: `on` or `warn` warns the model, `ask` asks you first. In OpenClaw the default is `ask`",
)
EDIT_DEPENDENTS = Setting("IX_EDIT_DEPENDENTS", "off", SWITCH, "`ix-dependents`: who uses what was edited")
GENERATED_EDITS = Setting(
    "IX_GENERATED_EDITS", "on", SWITCH, "`ix-generated`: a warning of edits to generated files"
)
VERIFY = Setting("IX_VERIFY", "on", SWITCH, "The breaks and warnings of `ix-verify`")
VERIFY_SAME_EDIT = Setting(
    "IX_VERIFY_SAME_EDIT",
    "on",
    SWITCH,
    "When the agent tests or commits, `ix-verify` names where an edit is still needed",
)
TESTS_TO_RUN = Follower(
    "IX_TESTS_TO_RUN", VERIFY, "After an edit, `ix-verify` gives a command that runs the nearest tests"
)
BASH_EDIT_CLASSIFIER = Setting(
    "IX_BASH_EDIT_CLASSIFIER", "on", SWITCH, "`off` treats every shell command as one that may write"
)
ANNOTATE_MODE = Setting(
    "IX_ANNOTATE_MODE",
    "brief",
    ("brief", "debug", "verbose", *SWITCH),
    "`off` stops the summary and the request for an Ix section; the other values are alike",
)
ANNOTATE_CHANNEL = Setting(
    "IX_ANNOTATE_CHANNEL",
    "systemMessage",
    ("systemMessage", "additionalContext", "modelSuffix", "both", *SWITCH),
    "`systemMessage`, `additionalContext` and `on` show you a summary; `modelSuffix` asks the model "
    "for a closing Ix section; `both` does the two",
)
LEDGER_MODE = Setting(
    "IX_LEDGER_MODE",
    "on",
    SWITCH,
    "Keep the records of injections that the summary and `activity` are made from",
)
ACTIVITY = Setting("IX_ACTIVITY", "on", SWITCH, "Keep what each hook told the model, for `ix-hooks activity`")

BACKEND = Setting("IX_BACKEND", "auto", ("auto", "embedded", "ix"), "Which graph answers")
IX_MAP_DEBOUNCE = Setting(
    "IX_AUTO_MAP_DEBOUNCE_SECONDS",
    "300",
    NUMBER,
    "The least time between two of Ix's maps. Unset, it follows `IX_MAP_DEBOUNCE_SECONDS` if you set that",
)
RETRY = Setting("IX_RETRY_SECONDS", "120", NUMBER, "How long hooks remember that Ix failed")
BRIEFING_MAX_CHARS = Setting("IX_BRIEFING_MAX_CHARS", "2048", NUMBER, "Where Ix's Pro briefing is cut")
BRIEFING_BUDGET = Setting("IX_BRIEFING_BUDGET", "12", NUMBER, "Seconds for all of a prompt's calls to Ix")
BRIEFING_TIMEOUT = Setting("IX_BRIEFING_TIMEOUT", "8", NUMBER, "Seconds for `ix briefing`")
PRO_PROBE_TIMEOUT = Setting(
    "IX_PRO_PROBE_TIMEOUT", "5", NUMBER, "Seconds for `ix briefing` until it has once answered"
)
GREP_BUDGET = Setting("IX_GREP_BUDGET_MS", "6000", NUMBER, "Milliseconds for all of `ix-bash`'s calls to Ix")
ISSUE_START_TIMEOUT = Setting("IX_ISSUE_START_TIMEOUT", "6", NUMBER, "Seconds for a hook's `ix context`")
LOCATE_TIMEOUT = Setting("IX_LOCATE_TIMEOUT", "4", NUMBER, "Seconds for a hook's `ix locate`")
CALLERS_TIMEOUT = Setting("IX_CALLERS_TIMEOUT", "4", NUMBER, "Seconds for a hook's `ix callers`")
INVENTORY_TIMEOUT = Setting("IX_INVENTORY_TIMEOUT", "6", NUMBER, "Seconds for a hook's `ix inventory`")
IMPACT_TIMEOUT = Setting("IX_IMPACT_TIMEOUT", "6", NUMBER, "Seconds for a hook's `ix impact`")
DEPENDENTS_TIMEOUT = Setting("IX_DEPENDENTS_TIMEOUT", "8", NUMBER, "Seconds for `ix hook claude-post-edit`")
STATUS_TIMEOUT = Setting("IX_AUTO_MAP_STATUS_TIMEOUT", "10", NUMBER, "Seconds for `ix status`")
QUERY_TIMEOUT = Setting("IX_QUERY_TIMEOUT", "60", NUMBER, "Seconds for each call to Ix by a query command")

AUTO_RECALL = Setting("IX_AUTO_RECALL", "on", SWITCH, "`ix-recall`: memories with each prompt")
RECALL_LIMIT = Setting("IX_AUTO_RECALL_LIMIT", "3", NUMBER, "The most results that are recalled for a prompt")
RECALL_TOKENS = Setting(
    "IX_AUTO_RECALL_TOKENS", "500", NUMBER, "The most tokens that are recalled, at four characters each"
)
HANDOFF = Setting(
    "IX_HANDOFF",
    "on",
    SWITCH,
    "Give a session's record after a compaction, or to a session that continues it",
)
RECALL_AGENTS = Setting("IX_AUTO_RECALL_AGENTS", "", LIST, "The only agents that get recall and the briefing")
FILE_RULES = Setting(
    "IX_FILE_RULES", "on", (*SWITCH, "context"), "`ix-rules`. With `context`, it never holds back an edit"
)
NOTICE_RULES = Setting("IX_NOTICE_RULES", "on", SWITCH, "Propose the standing rules that you state")
AUTO_CAPTURE = Setting(
    "IX_AUTO_CAPTURE", "off", SWITCH, "Ask the model, once a session, to store lasting facts. On in OpenClaw"
)
CAPTURE_AGENTS = Setting(
    "IX_AUTO_CAPTURE_AGENTS",
    "",
    LIST,
    "The only agents that are asked to store facts, and whose exchanges are kept",
)
KEEP_EXCHANGES = Setting(
    "IX_KEEP_EXCHANGES",
    "on",
    SWITCH,
    "Keep each prompt with its reply, findings, to-dos, changed file names and test result",
)
EXCHANGE_DAYS = Setting("IX_KEEP_EXCHANGES_DAYS", "90", NUMBER, "How long exchanges are kept. 0 is for ever")
DEFAULT_SCOPE = Setting("IX_SCOPES_DEFAULT", "", TEXT, "The scope of a memory that is stored without one")
AGENT_ACCESS = Setting("IX_SCOPES_AGENT_ACCESS", "", TABLE, "For an agent, the only scopes that it may use")
DOCUMENTS = Setting("IX_DOCUMENTS", "on", SWITCH, "Index and recall Markdown documents")
DOCUMENT_PATHS = Setting("IX_DOCUMENTS_PATHS", "", LIST, "Further files and folders of documents")
DOCUMENT_INTERVAL = Setting(
    "IX_DOCUMENTS_REINDEX_INTERVAL_MINUTES", "30", NUMBER, "The time between background scans. 0 stops them"
)
EMBEDDING_PROVIDER = Setting(
    "IX_EMBEDDING_PROVIDER",
    "auto",
    ("auto", "openai-compatible", "local", "off"),
    "`auto` is `openai-compatible` if a key or a URL is set, and otherwise `off`",
)
EMBEDDING_MODEL = Setting("IX_EMBEDDING_MODEL", "", TEXT, "The model. Each provider has a default")
EMBEDDING_URL = Setting("IX_EMBEDDING_BASE_URL", "", TEXT, "The endpoint, without `/embeddings`")
EMBEDDING_KEY = Setting("IX_EMBEDDING_API_KEY", "", SECRET, "The embedder's key")
EMBEDDING_DIMENSIONS = Setting(
    "IX_EMBEDDING_DIMENSIONS", "0", NUMBER, "The vector size to ask for. 0 is the model's own"
)
EMBEDDING_TIMEOUT = Setting("IX_EMBEDDING_TIMEOUT", "2", NUMBER, "Seconds for a query's vector")
RERANKER = Setting("IX_RERANKER", "off", SWITCH, "Reorder the best results with a cross-encoder")
RERANKER_PROVIDER = Setting(
    "IX_RERANKER_PROVIDER",
    "auto",
    ("auto", "jina", "siliconflow", "voyage", "pinecone"),
    "The form of the request. `auto` goes by the endpoint's host, and is otherwise `jina`",
)
RERANKER_URL = Setting("IX_RERANKER_ENDPOINT", "", TEXT, "The reranker's whole URL")
RERANKER_MODEL = Setting("IX_RERANKER_MODEL", "", TEXT, "The reranker's model")
RERANKER_KEY = Setting("IX_RERANKER_API_KEY", "", SECRET, "The reranker's key")
RERANKER_TIMEOUT = Setting(
    "IX_RERANKER_TIMEOUT", "2", NUMBER, "Seconds for the reranker. A CPU may need more; hooks wait at most 5"
)

LESSONS = Setting("IX_LESSONS", "on", SWITCH, "Learn what fixed an error, and say so when it comes back")
LESSON_TOKENS = Setting("IX_LESSONS_MAX_TOKENS", "500", NUMBER, "The size of one injection of lessons")
LESSONS_UP_FRONT = Setting(
    "IX_LESSONS_UP_FRONT", "on", SWITCH, "Say how the tests, build and lint are run here, before they fail"
)
WEANING = Setting(
    "IX_LESSONS_WEANING", "0.1", SHARE, "The share of sessions that get no lessons, for comparison"
)
DIGEST = Setting("IX_LESSONS_DIGEST", "on", SWITCH, "Show you a summary of the lessons once a week")
LESSONS_MODE = Setting(
    "IX_LESSONS_MODE", "local", ("local", "network"), "`network` allows the use of a relay"
)
RELAY_URL = Setting("IX_RELAY_URL", "https://relay.agentxp.io", TEXT, "The relay")
RELAY_PRIVATE = Setting(
    "IX_RELAY_ALLOW_PRIVATE", "off", SWITCH, "Admit a team's own relay, at a private or loopback address"
)
RELAY_TIMEOUT = Setting("IX_RELAY_TIMEOUT", "10", NUMBER, "Seconds for each answer of the relay")
AUTO_PUBLISH = Setting(
    "IX_LESSONS_AUTO_PUBLISH", "off", SWITCH, "Publish new lessons, and whether pulled ones worked, unasked"
)


# Those that decide what is stored, recalled or sent. They have no fallback: see privacy/faults.py.
PRIVACY = (
    *(HOOKS, AUTO_INDEX, VERIFY, BRIEFING, AUTO_RECALL, RECALL_AGENTS, AUTO_CAPTURE, CAPTURE_AGENTS),
    *(HANDOFF, KEEP_EXCHANGES, EXCHANGE_DAYS, DEFAULT_SCOPE, AGENT_ACCESS, DOCUMENTS, DOCUMENT_PATHS),
    *(EMBEDDING_PROVIDER, RERANKER, LESSONS, LESSONS_MODE, RELAY_PRIVATE, AUTO_PUBLISH, ACTIVITY),
    *(TESTS_TO_RUN, FILE_RULES, NOTICE_RULES),
)


def unknown_keys() -> list[tuple[str, ...]]:
    """List the keys of `config.toml` that mean nothing, each as `(key,)` or `(projects, directory, key)`."""
    known = {"projects", *(setting.normal_key for setting in ALL)}
    paths: list[tuple[str, ...]] = []
    for name, value in config.as_typed().items():
        if config.normal_key(name) not in known:
            paths.append((name,))
        elif config.normal_key(name) == "projects" and isinstance(value, dict):
            for directory, table in value.items():
                if isinstance(table, dict):
                    paths += [(name, directory, key) for key in table if key.lower() not in PROJECT_KEYS]
    return paths


def config_problems() -> list[str]:
    """Say why `config.toml`, or a key in it, has no effect."""
    problems = list(config.problems())
    for *tables, key in sorted(unknown_keys(), key=len):
        if tables:
            key += " (under a project)"
        problems.append(f"{key} in {config.path()} is not a setting, and is ignored. {suggestion(key)}")
    return problems


def suggestion(key: str) -> str:
    from difflib import get_close_matches  # a hook may get here, and rapidfuzz loads too slowly for one

    if close := get_close_matches(key.lower().removeprefix("ix_"), [setting.key for setting in ALL], n=1):
        return f"Did you mean {close[0]}?"
    return "`ix-hooks config` lists the settings"
