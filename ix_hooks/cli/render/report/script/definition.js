// One definition: its callers, callees and tests, and what may use it unseen.

const MAX_NEIGHBOURS = 6;
const MAX_ROUTES = 8;
const CONFIDENCE_TONES = { certain: "good", likely: "warn", guess: "" };
const DASHES = { certain: "solid", likely: "dash", guess: "dot" };
// What a runner calls around tests. It runs the code, and asserts nothing of it.
const FIXTURE = /^(set_?up|tear_?down|before|after)(_?(each|all|class|module|method|TestData))?$/i;
const RELATIONS = {
  decorator: "decorates",
  inherits: "extends",
  value: "read",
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
  return {
    title: titleOf(definition),
    remark: `${definition.path}:${lineOf(definition)}`,
    place: placeOf(definition),
  };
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
  const name = link(placeOf(other), titleOf(other));
  return [
    row(name, confidenceTag(use)),
    quiet(pathAndLine(other.path, line), ` · ${remarks.filter(Boolean).join(" · ")}`),
  ];
}

function testRow(step) {
  const name = link(placeOf(step.user), titleOf(step.user));
  const line = step.user.key ? step.user.line : step.line;
  const isFixture = FIXTURE.test(lastName(step.user));
  const distance = step.distance === 1 ? "directly" : `${step.distance} steps away`;
  return [
    row([name, " ", isFixture && tag("set-up")], confidenceTag(step)),
    quiet(pathAndLine(step.user.path, line), ` · ${distance}`),
  ];
}

function mentionsCard(definition, details) {
  const draw = ([path, line, source]) => [site(path, line), source && el("pre", source)];
  return card(
    "Mentions",
    null,
    details.mentions.length ? note("Its name stands here too, where no edge accounts for it.") : null,
    rows(details.mentions, draw, "Its name stands nowhere else that could mean it."),
    details.hasMore ? [note("There are more:"), command(commandOn(definition, "callers"))] : null,
  );
}

const commandOn = ({ path, line }, name) => `ix-hooks ${name} ${shellWord(`${path}:${line}`)}`;
const shellWord = (word) =>
  /^[\w@%+=:,./][\w@%+=:,./-]*$/.test(word) ? word : `-- '${word.replaceAll("'", "'\\''")}'`;

function definitionView(place) {
  const definition = findDefinition(place.file, place.key);
  if (!definition) return missingView(`${place.key} in ${place.file}`);
  const details = detailsOf(definition);
  const callers = callersOf(definition);
  const callees = calleesOf(definition);
  return [
    definitionHeading(definition, details),
    routesServed(definition),
    details && doubtsNotice(details),
    neighbourhood(
      { ...boxOf(definition), place: null },
      ["Callers", boxesOf(callers, "user")],
      ["Callees", boxesOf(callees, "target")],
    ),
    el(
      "div.columns",
      el("div.stack", callersCard(callers), details && mentionsCard(definition, details)),
      el("div.stack", calleesCard(callees), membersCard(definition)),
      !definition.isTest && testsCard(definition),
    ),
  ];
}

function definitionHeading(definition, details) {
  const top = heading(
    definition.name,
    tag(definition.kind),
    el("code", `${definition.path}:${definition.line}`),
    details?.header && el("code.quiet", details.header),
  );
  top.prepend(trailTo(files.get(definition.path), fileLink(definition.path, baseName(definition.path))));
  return top;
}

function routesServed(definition) {
  const routes = data.routes.filter((route) => route.handler === definition.id);
  if (!routes.length) return null;
  const draw = (route) => [el("code", `${route.method} ${route.route}`), "  "];
  const rest = routes.length > MAX_ROUTES && `and ${number(routes.length - MAX_ROUTES)} more`;
  return el("p", "Serves ", routes.slice(0, MAX_ROUTES).map(draw), rest);
}

function doubtsNotice({ reason, mentions }) {
  const doubts = [reason, mentions.length && "its name is also mentioned elsewhere"].filter(Boolean);
  return doubts.length && el("p.notice", `The callers may be incomplete: ${doubts.join("; ")}.`);
}

function callersCard(callers) {
  const draw = (use) => useRow(use, use.user, use.line);
  return listCard("Callers", callers, draw, "None is known. Computed names and other projects are not seen.");
}

function calleesCard(callees) {
  const draw = (use) => useRow(use, use.target, lineOf(use.target));
  return listCard("Callees", callees, draw, "It uses nothing of the project that is known.");
}

function membersCard(definition) {
  return listCard("Members", membersOf(definition), (each) => row(linkTo(each), quiet(each.kind)));
}

function testsCard(definition) {
  const whenEmpty = [
    "No test is known to reach it. One may all the same, through its class, a framework or a mention. ",
    el("code", commandOn(definition, "tests")),
    " looks further.",
  ];
  return listCard("Nearest tests", testsReaching(definition), testRow, whenEmpty);
}
