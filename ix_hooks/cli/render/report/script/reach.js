// Walks from a definition to its callees, and to its callers and on to the tests.

const MAX_DISTANCE = 8;
const MAX_VISITED = 3000;
const ENOUGH_TESTS = 40;

const rankOf = (use) => CONFIDENCES.indexOf(use.confidence);
const isTrusted = (use) => use.confidence !== "guess";
const lastName = (definition) => definition.name.slice(definition.name.lastIndexOf(".") + 1);

// The uses of a method, and those of the methods that it overrides, which may reach it.
function callersOf(target) {
  const uses = usesOf(target);
  const siteOf = (use) => `${use.user.path}:${use.line}`;
  const listed = new Set(uses.filter(isTrusted).map(siteOf));
  for (const use of target.bases.flatMap(usesOf).filter(isTrusted)) {
    // An override that calls its base cannot reach a sibling.
    if (use.isSuperCall || listed.has(siteOf(use))) continue;
    listed.add(siteOf(use));
    uses.push({ ...use, through: use.target });
  }
  return uses.sort(
    (a, b) => rankOf(a) - rankOf(b) || a.user.isTest - b.user.isTest || !!a.through - !!b.through,
  );
}

// The best use of each thing that a definition uses. Calls come before other uses.
function calleesOf(user) {
  const isAside = (use) => use.relation !== "call";
  const uses = usesBy(user).sort(
    (a, b) => rankOf(a) - rankOf(b) || isAside(a) - isAside(b) || a.line - b.line,
  );
  return [...grouped(uses, (use) => use.target).values()].map(([best]) => best);
}

// Test code that nothing calls is what a runner calls. Any other is a helper, and the walk goes through it.
const isTestItself = (definition) =>
  definition.isTest && !usesOf(definition).some((use) => use.relation === "call" && isTrusted(use));

// Finds the nearest tests. Each has its `distance`, and the least `confidence` on its way.
function testsReaching(target) {
  const starts = [target, ...membersOf(target)];
  const seen = new Set(starts);
  const found = [];
  let frontier = starts.map((user) => ({ user, confidence: "certain" }));
  for (let distance = 1; distance <= MAX_DISTANCE && found.length < ENOUGH_TESTS; distance++) {
    const steps = frontier.flatMap((step) => stepsFrom(step, distance)).sort((a, b) => rankOf(a) - rankOf(b));
    frontier = [];
    for (const step of steps) {
      if (seen.has(step.user) || seen.size > MAX_VISITED) continue;
      seen.add(step.user);
      if (isTestItself(step.user)) found.push(step);
      else if (step.user.key || step.user.isTest || distance === 1) frontier.push(step);
    }
  }
  const isNamesake = (step) =>
    `${step.user.path} ${step.user.name}`.toLowerCase().includes(lastName(target).toLowerCase());
  return found.sort(
    (a, b) => isTrusted(b) - isTrusted(a) || a.distance - b.distance || isNamesake(b) - isNamesake(a),
  );
}

// An annotation runs nothing, though it is all that can depend on a type.
function stepsFrom(step, distance) {
  const uses = callersOf(step.user).filter((use) => use.relation !== "type" || distance === 1);
  return uses.map((use) => ({
    ...use,
    distance,
    confidence: CONFIDENCES[Math.max(rankOf(use), rankOf(step))],
  }));
}
