// One definition: its callers, callees and tests, and what may use it unseen.

const MAX_NEIGHBOURS = 6;
const CONFIDENCE_TONES = { certain: "good", likely: "warn", guess: "" };
const DASHES = { certain: "solid", likely: "dash", guess: "dot" };
const RELATIONS = {
  call: "call",
  decorator: "decorates",
  inherits: "extends",
  write: "write",
  value: "read",
  type: "type",
};

// One box between those that use it and those that it uses. Each side is `[caption, boxes]`.
function neighbourhood(centre, users, used) {
  if (!users[1].length && !used[1].length) return null;
  const [left, right] = [users, used].map(([caption, boxes]) => [caption, atMost(MAX_NEIGHBOURS, boxes)]);
  const middle = { ...centre, tone: "accent" };
  const arrows = [
    ...left[1].map((from) => ({ from, to: middle, dash: from.dash })),
    ...right[1].map((to) => ({ from: middle, to, dash: to.dash })),
  ].filter((arrow) => !arrow.from.isRest && !arrow.to.isRest);
  const boxes = [...left[1], middle, ...right[1]];
  const picture = diagram(
    `What uses ${centre.title}, and what it uses`,
    boxes,
    arrows,
    inColumns([left, ["", [middle]], right]),
  );
  const hasDoubts = arrows.some((arrow) => arrow.dash && arrow.dash !== DASHES.certain);
  return el(
    "section.card",
    picture,
    hasDoubts && note("A dashed arrow is likely, and a dotted one a guess."),
  );
}

function atMost(limit, boxes) {
  if (boxes.length <= limit) return boxes;
  return [
    ...boxes.slice(0, limit - 1),
    { title: `and ${number(boxes.length - limit + 1)} more`, remark: "in the list", isRest: true },
  ];
}

function boxOf(definition) {
  const title = definition.key ? definition.name : baseName(definition.path);
  return { title, remark: `${definition.path}:${lineOf(definition)}`, place: placeOf(definition) };
}

// `end` is "user" or "target". Each definition gets one box, for its best use.
function boxesOf(uses, end) {
  return [...grouped(uses, (use) => use[end])].map(([other, [best]]) => ({
    ...boxOf(other),
    dash: DASHES[best.confidence],
  }));
}

const confidenceTag = (use) => tag(use.confidence, CONFIDENCE_TONES[use.confidence]);

function useRow(use, other, line) {
  const remarks = [
    RELATIONS[use.relation] ?? use.relation,
    use.via && `by ${use.via}`,
    use.through && `through ${use.through.name}`,
  ];
  const name = link(placeOf(other), other.key ? other.name : baseName(other.path));
  return [
    row(name, confidenceTag(use)),
    quiet(el("code", `${other.path}:${line}`), ` · ${remarks.filter(Boolean).join(" · ")}`),
  ];
}

function testRow(step) {
  const name = link(placeOf(step.user), step.user.key ? step.user.name : baseName(step.user.path));
  const line = step.user.key ? step.user.line : step.line;
  const distance = step.distance === 1 ? "directly" : `${step.distance} steps away`;
  return [row(name, confidenceTag(step)), quiet(el("code", `${step.user.path}:${line}`), ` · ${distance}`)];
}

function mentionsCard(definition, details) {
  const draw = ([path, line, source]) => [site(path, line), source && el("pre", source)];
  const all = `ix-hooks callers ${shellWord(`${definition.path}:${definition.line}`)}`;
  return card(
    "Mentions",
    null,
    details.mentions.length ? note("Its name stands here too, where no edge accounts for it.") : null,
    rows(details.mentions, draw, "Its name stands nowhere else that could mean it."),
    details.hasMore ? [note("There are more:"), command(all)] : null,
  );
}

const shellWord = (word) =>
  /^[\w@%+=:,./][\w@%+=:,./-]*$/.test(word) ? word : `-- '${word.replaceAll("'", "'\\''")}'`;

function definitionView(place) {
  const definition = findDefinition(place.file, place.key);
  if (!definition) return missingView(`${place.key} in ${place.file}`);
  const details = detailsOf(definition);
  const callers = callersOf(definition);
  const isAside = (use) => use.relation !== "call";
  const callees = usesBy(definition).sort(
    (a, b) => rankOf(a) - rankOf(b) || isAside(a) - isAside(b) || a.line - b.line,
  );
  const used = [...grouped(callees, (use) => use.target).values()].map(([best]) => best);
  const tests = definition.isTest ? [] : testsReaching(definition);
  const members = membersOf(definition);
  const routes = data.routes.filter((route) => route.handler === definition.id);

  const top = heading(
    definition.name,
    tag(definition.kind),
    el("code", `${definition.path}:${definition.line}`),
    details?.header && el("code.quiet", details.header),
  );
  top.prepend(trailTo(files.get(definition.path), fileLink(definition.path, baseName(definition.path))));
  const doubts = [
    details?.reason && `It ${details.reason}.`,
    details?.mentions.length && "Its name is also mentioned elsewhere.",
  ].filter(Boolean);
  const isIncomplete = doubts.length > 0;
  return [
    top,
    routes.length
      ? el(
          "p",
          "Serves ",
          routes.slice(0, 8).map((route) => [el("code", `${route.method} ${route.route}`), "  "]),
        )
      : null,
    isIncomplete && el("p.notice", "The callers may be incomplete. ", doubts.join(" ")),
    neighbourhood(
      { ...boxOf(definition), place: null },
      ["Callers", boxesOf(callers, "user")],
      ["Callees", boxesOf(callees, "target")],
    ),
    el(
      "div.columns",
      el(
        "div.stack",
        card(
          "Callers",
          callers.length,
          rows(
            callers,
            (use) => useRow(use, use.user, use.line),
            "None is known. Computed names and other projects are not seen.",
            10,
          ),
        ),
        details && mentionsCard(definition, details),
      ),
      el(
        "div.stack",
        card(
          "Callees",
          used.length,
          rows(
            used,
            (use) => useRow(use, use.target, lineOf(use.target)),
            "It uses nothing of the project that is known.",
            10,
          ),
        ),
        members.length
          ? card(
              "Members",
              members.length,
              rows(members, (each) => row(linkTo(each), quiet(each.kind)), "", 10),
            )
          : null,
      ),
      !definition.isTest &&
        card(
          "Nearest tests",
          tests.length,
          rows(
            tests,
            testRow,
            "No test is known to reach it. One may all the same, through a framework or a mention.",
            10,
          ),
        ),
    ),
  ];
}
