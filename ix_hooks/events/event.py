"""The one event type that every host's input becomes, and the one type of reply."""

SESSION_START, AGENT_START, PROMPT, STOP = "session start", "agent start", "prompt", "stop"
SESSION_END = "session end"
BEFORE_TOOL, AFTER_TOOL, AFTER_BATCH = "before tool", "after tool", "after batch"

# What a tool does, whatever the host calls it.
SEARCH, FIND_FILES, SHELL, EDIT = "search", "find files", "shell", "edit"
READ = "read"
OTHER_WRITER = "other writer"  # it may change files, in ways that its input does not show

# The exit codes of a command that was interrupted or killed.
KILLED = (130, 137, 143)

# The agent of a host that has only one.
MAIN_AGENT = "main"
DEFAULT_HOST = "claude-code"


class Replacement:
    """One change that an edit tool was asked to make."""

    def __init__(self, path: str, old: str, new: str, everywhere: bool = False) -> None:
        self.path, self.old, self.new, self.everywhere = path, old, new, everywhere


class Event:
    """Something that happened in a host. Fields that do not apply to it are empty."""

    def __init__(
        self,
        *,
        kind: str = "",
        host: str = DEFAULT_HOST,
        native_name: str = "",  # the host's own name for the event
        session: str = "",
        agent: str = "",  # set inside a subagent
        agent_type: str = "",  # what kind of subagent that is
        agent_name: str = MAIN_AGENT,  # what scopes and allow-lists know the agent by
        default_scope: str = "",  # the host's custom, if it is not the project's scope
        turn: str = "",
        cwd: str = "",
        start_directory: str = "",  # where the session began, if the host says
        is_in_further_root: bool = False,  # that is one of a workspace's folders, and not its first
        context_was_reset: bool = False,  # by a compaction, for one
        was_compacted: bool = False,
        was_resumed: bool = False,  # or forked: the model has the conversation so far
        is_headless: bool = False,  # the session has no interface, if the host says
        next_session: str = "",  # the one that follows a session that has ended, if the host says
        transcript: str = "",
        messages: list[dict[str, object]] | None = None,  # from a host that hands over no transcript file
        prompt: str = "",
        is_from_user: bool = True,  # False for a slash command or a notification
        is_notification: bool = False,  # news of a background task, which continues the user's request
        tool: str = "",  # the host's own name for it
        action: str = "",
        call: str = "",  # the identity of this tool call
        command: str = "",
        is_powershell: bool = False,  # the command is PowerShell, and not a POSIX shell's
        pattern: str = "",
        wants_more_than_lines: bool = False,  # a search that ignores case, or asks for context lines
        search_options: tuple[tuple[str, str], ...] = (),  # a search tool's, by grep's letters, and `head`
        file_filter: str = "",  # a glob that limits a search
        paths: tuple[str, ...] = (),  # searched or edited, as the tool was given them
        replacements: tuple[Replacement, ...] = (),
        writes_whole_file: bool = False,
        in_background: bool = False,  # the command goes on after the call has returned
        in_script: bool = False,  # a script made this call, and is itself reported as a whole
        output: str = "",  # of a shell command that has ended
        failed: bool = False,
        was_interrupted: bool = False,
        seconds: float | None = None,  # how long the call took
        changed_files: tuple[str, ...] = (),  # all that the host saw change while a command ran
        overwritten: str | None = None,  # what a file held before the call wrote it anew
        may_have_been_refused: bool = False,  # a batch lists such calls with the others
        batch: tuple["Event", ...] = (),  # the tool calls of one model reply
        inner_calls: tuple["Event", ...] | None = None,  # those that a script's source shows it to make
    ) -> None:
        self.kind, self.host, self.native_name = kind, host, native_name
        self.session, self.agent, self.agent_name = session, agent, agent_name
        self.agent_type = agent_type
        self.default_scope, self.turn = default_scope, turn
        self.cwd, self.start_directory, self.context_was_reset = cwd, start_directory, context_was_reset
        self.is_in_further_root = is_in_further_root
        self.was_compacted, self.was_resumed, self.next_session = was_compacted, was_resumed, next_session
        self.is_headless = is_headless
        self.transcript, self.messages = transcript, messages
        self.prompt, self.is_from_user, self.is_notification = prompt, is_from_user, is_notification
        self.tool, self.action, self.call, self.command = tool, action, call, command
        self.is_powershell = is_powershell
        self.pattern, self.wants_more_than_lines = pattern, wants_more_than_lines
        self.search_options, self.file_filter, self.paths = search_options, file_filter, paths
        self.replacements, self.writes_whole_file = replacements, writes_whole_file
        self.in_background, self.in_script = in_background, in_script
        self.output, self.failed, self.was_interrupted = output, failed, was_interrupted
        self.seconds, self.changed_files, self.overwritten = seconds, changed_files, overwritten
        self.may_have_been_refused, self.batch, self.inner_calls = may_have_been_refused, batch, inner_calls

    def replace(self, **changes: object) -> "Event":
        """Return a copy with some fields changed."""
        return Event(**vars(self) | changes)  # type: ignore[arg-type]

    def calls(self) -> tuple["Event", ...]:
        """Return the tool calls that this event is about."""
        if self.inner_calls is not None:
            return self.inner_calls
        return self.batch or (self,)


class Reply:
    """`context` is for the model and `message` for the user. `deny` and `ask` hold a reason.

    `note` says in a few words what was injected, for the summary at the end of the turn. `is_critical` says
    how grave the reason to ask is. `quotes` holds the ids of the stored items and lessons that the reply
    quotes, so that the record of the reply is erased with them. `breaks` are those that it reports, each
    with its `text`, which is a line of the context, and with what it takes to look for it again.
    """

    def __init__(
        self,
        *,
        context: str = "",
        message: str = "",
        deny: str = "",
        ask: str = "",
        note: str = "",
        is_critical: bool = False,
        quotes: tuple[str, ...] = (),
        breaks: tuple[dict[str, object], ...] = (),
    ) -> None:
        self.context, self.deny, self.ask = _contained(context), _contained(deny), _contained(ask)
        self.message, self.note, self.is_critical = message, note, is_critical
        self.quotes, self.breaks = quotes, breaks

    @classmethod
    def of_all(cls, replies: list["Reply"]) -> "Reply":
        """Join several replies into one."""
        return cls(
            context="\n".join(reply.context for reply in replies if reply.context),
            message="\n".join(reply.message for reply in replies if reply.message),
            deny="\n".join(reply.deny for reply in replies if reply.deny),
            ask="\n".join(reply.ask for reply in replies if reply.ask),
            note=", ".join(reply.note for reply in replies if reply.note),
            is_critical=any(reply.is_critical for reply in replies),
            quotes=tuple(dict.fromkeys(quoted for reply in replies for quoted in reply.quotes)),
            breaks=tuple(each for reply in replies for each in reply.breaks),
        )


def _contained(text: str) -> str:
    """Keep any path or name from closing a tag that the text is wrapped in."""
    if "</" not in text:
        return text
    return "\n".join(line if _is_own_tag(line) else line.replace("</", "< /") for line in text.split("\n"))


def _is_own_tag(line: str) -> bool:
    """Recognise our own tags. They stand alone on their lines, which a path or a name never does."""
    return line.startswith("</") and line.endswith(">") and " " not in line
