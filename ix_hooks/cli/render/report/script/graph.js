// Reads the page's data back into objects. `api/report/definitions.py` writes its tables.

const data = JSON.parse(document.getElementById("data").textContent);
const CONFIDENCES = ["certain", "likely", "guess"];

// A file is a definition with no key. Its `line` is its length.
const files = new Map();
const definitions = [];
for (const [name, kind, line, isTest, key = name] of data.definitions) {
  const definition = { id: definitions.length, name, kind: data.kinds[kind], line, isTest, key, bases: [] };
  if (definition.kind === "file") {
    files.set(name, Object.assign(definition, { path: name, key: "", held: [], uses: [], users: [] }));
  } else {
    definition.path = definitions.at(-1).path;
    files.get(definition.path).held.push(definition);
  }
  definitions.push(definition);
}
for (const [method, base] of data.overrides) definitions[method].bases.push(definitions[base]);
for (const [path, targets] of data.links) {
  const file = Object.assign(files.get(path), { isOwnCode: true });
  file.uses = targets.map((target) => files.get(target));
  for (const target of file.uses) target.users.push(file);
}

// A region's `files` include those of its children. A file's `region` is the innermost.
const regions = new Map();
function readRegion({ label, files: paths, children }, parent) {
  const region = { label, parent, files: paths.map((path) => files.get(path)) };
  regions.set(label, region);
  for (const file of region.files) file.region = region;
  region.children = children.map((child) => readRegion(child, region));
  return region;
}
const outermost = data.regions.map((region) => readRegion(region, null));

const findDefinition = (path, key) => files.get(path)?.held.find((each) => each.key === key);
const lineOf = (definition) => (definition.key ? definition.line : 1);

function membersOf(definition) {
  const { held } = files.get(definition.path);
  return definition.key ? held.filter((each) => each.key.startsWith(`${definition.key}.`)) : held;
}

// A use has a `user`, a `target`, a `line` in the user's file, a `relation`, a `confidence` and perhaps a `via`.
function usesOf(target) {
  const numbers = data.uses[target.id];
  const uses = [];
  for (let at = 0; at < numbers.length; at += 3) {
    uses.push({
      user: definitions[numbers[at]],
      target,
      line: numbers[at + 1],
      ...data.ways[numbers[at + 2]],
    });
  }
  return uses;
}

function usesBy(user) {
  const isUser = (number, at) => at % 3 === 0 && number === user.id;
  const targets = definitions.filter((target) => data.uses[target.id].some(isUser));
  return targets.flatMap(usesOf).filter((use) => use.user === user);
}

// Definitions in tests have no details.
function detailsOf(definition) {
  if (!data.details[definition.id]) return null;
  const [header, reason, mentions, hasMore] = data.details[definition.id];
  return {
    header,
    reason: data.reasons[reason],
    mentions: mentions.map((each) => data.mentions[each]),
    hasMore,
  };
}
