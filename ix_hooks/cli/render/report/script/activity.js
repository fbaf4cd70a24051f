// What the hooks told the agent in each session, and the project's memories and lessons.

const OUTCOME_TONES = { fixed: "good", "still broken": "bad" };
const breaksOf = (session) => session.entries.flatMap((entry) => entry.breaks);
const tokensOf = (entries) => sum(entries.map((entry) => entry.tokens));
const millisecondsOf = (entries) => sum(entries.map((entry) => entry.milliseconds));
const clock = (time) => new Date(time).toLocaleTimeString();

function activityView(place) {
  if (!data.activity) {
    const advice =
      "So it holds no conversation or memory, and can be shared. For a private one with what the hooks told the agent:";
    return emptyView("No activity is in this report", advice, "ix-hooks report --activity");
  }
  const { sessions, memories, lessons } = data.activity;
  const stored = ["memories", "lessons"].includes(place.stored) && place.stored;
  const session = !stored && (sessions.find((each) => each.id === place.session) ?? sessions[0]);
  const choice = (target, text, isCurrent) => {
    const element = link({ view: "activity", ...target }, text);
    if (isCurrent) element.setAttribute("aria-current", "page");
    return element;
  };
  const sessionRow = (each) => [
    choice({ session: each.id }, when(each.entries[0].time), each === session),
    el(
      "div.quiet",
      `${each.id.slice(0, 8)} · ${count(tokensOf(each.entries), "token")}`,
      breaksOf(each).length ? ` · ${count(breaksOf(each).length, "break")}` : null,
    ),
  ];
  const storedRow = ([name, title, items]) =>
    row(choice({ stored: name }, title, stored === name), quiet(number(items.length)));
  const menu = el(
    "div.stack",
    card(
      "Stored",
      null,
      rows(
        [
          ["memories", "Memories", memories],
          ["lessons", "Lessons", lessons],
        ],
        storedRow,
        "",
      ),
    ),
    card("Sessions", sessions.length, rows(sessions, sessionRow, "None is recorded.", 12)),
  );
  const views = { memories: memoriesCard, lessons: lessonsCard };
  const shown = stored ? views[stored]() : sessionCards(session);
  return [
    heading("Activity"),
    data.activity.note && el("p.notice", data.activity.note),
    el("div.beside.reversed", menu, el("div.stack", shown)),
  ];
}

function sessionCards(session) {
  if (!session) {
    return card(
      "No hook has told the model anything here yet",
      null,
      el("p", "Work in a session with the hooks set up, and write the page again. This checks them:"),
      command("ix-hooks doctor"),
    );
  }
  const { entries } = session;
  const breaks = breaksOf(session);
  const byHook = [...grouped(entries, (entry) => entry.hook)].sort((a, b) => tokensOf(b[1]) - tokensOf(a[1]));
  const costs = table(
    [
      ["Hook", ([hook]) => hook],
      ["Spoke", ([, own]) => number(own.length), "number"],
      ["Tokens", ([, own]) => number(tokensOf(own)), "number"],
      ["Time", ([, own]) => `${number(millisecondsOf(own))} ms`, "number"],
    ],
    byHook,
  );
  const breakRow = (each) => row(el("code", each.text), tag(each.outcome, OUTCOME_TONES[each.outcome]));
  const told = (entry) => [
    row(
      [
        el("strong", entry.hook),
        " ",
        entry.decision && tag(entry.decision, "warn"),
        " ",
        entry.agent !== "main" && tag(entry.agent),
      ],
      quiet(`${clock(entry.time)} · ${count(entry.tokens, "token")} · ${entry.milliseconds} ms`),
    ),
    el("pre", entry.text),
  ];
  return [
    figures(
      [entries.length, entries.length === 1 ? "reply" : "replies"],
      [tokensOf(entries), "tokens"],
      [breaks.length, breaks.length === 1 ? "break reported" : "breaks reported"],
      [breaks.filter((each) => each.outcome === "still broken").length, "still broken", "bad"],
    ),
    el(
      "div.beside.even",
      card(
        "When each hook spoke",
        null,
        timeline(
          entries,
          byHook.map(([hook]) => hook),
        ),
      ),
      card(
        "Time and tokens by hook",
        null,
        costs,
        note("Only runs that said something are recorded. ", el("code", "ix-hooks log"), " times them all."),
      ),
    ),
    breaks.length
      ? card(
          "Breaks reported",
          breaks.length,
          note(
            "Each was looked for again when this page was written. “Not known” means that it could not be checked.",
          ),
          rows(breaks, breakRow, "", 8),
        )
      : null,
    card(`What the agent was told in session ${session.id}`, null, rows(entries, told, "")),
  ];
}

function timeline(entries, hooks) {
  // Plotly knows no time zones, so it is given the local time as if that were UTC.
  const local = (time) => new Date(new Date(time) - new Date(time).getTimezoneOffset() * 60000).toISOString();
  return chart("The times at which each hook spoke", () => ({
    traces: [
      {
        type: "scatter",
        mode: "markers",
        cliponaxis: false,
        x: entries.map((entry) => local(entry.time)),
        y: entries.map((entry) => label(entry.hook)),
        hovertext: entries.map((entry) => `${clock(entry.time)}, ${count(entry.tokens, "token")}`),
        hoverinfo: "text",
        marker: {
          size: entries.map((entry) => Math.min(22, 6 + Math.sqrt(entry.tokens))),
          color: entries.map((entry) => colour(entry.breaks.length ? "bad" : "accent")),
          opacity: 0.75,
        },
      },
    ],
    layout: {
      height: 44 + 30 * hooks.length,
      xaxis: { type: "date", tickformat: "%H:%M:%S", nticks: 5 },
      yaxis: { type: "category", categoryarray: hooks.map(label), range: [hooks.length - 0.5, -0.5] },
    },
  }));
}

function storedCard(title, items, draw, advice, line) {
  if (!items.length) return card(title, 0, el("p", advice), command(line));
  return card(
    title,
    items.length,
    data.activity.isCut && note("Only the latest are here."),
    rows(items, (item) => [draw(item), command(item.forget)], ""),
  );
}

function memoriesCard() {
  const draw = (memory) => [
    el("p.text", memory.text),
    el(
      "p.key",
      tag(memory.category),
      memory.standing && tag("standing rule", "accent"),
      memory.status !== "open" && tag(memory.status),
      memory.gone.length ? tag("names code that is gone", "warn") : null,
      quiet(
        when(memory.time),
        memory.author && ` · by the ${memory.author}`,
        memory.paths.length ? ` · for ${memory.paths.join(", ")}` : null,
      ),
    ),
  ];
  return storedCard(
    "Memories",
    data.activity.memories,
    draw,
    "None is stored for this project. To store one:",
    "ix-hooks remember 'ONE SENTENCE'",
  );
}

function lessonsCard() {
  const draw = (lesson) => [
    el("pre", lesson.what),
    el("p.text", lesson.learned),
    el(
      "p.key",
      lesson.retired && tag("retired"),
      quiet(
        `${when(lesson.updated)} · seen ${count(lesson.seen, "time")} · helped ${lesson.helped}, did not ${lesson.failed}`,
      ),
    ),
  ];
  return storedCard(
    "Lessons",
    data.activity.lessons,
    draw,
    "None is learnt yet. One is when a command fails and is then fixed. To learn from past sessions:",
    "ix-hooks learn",
  );
}
