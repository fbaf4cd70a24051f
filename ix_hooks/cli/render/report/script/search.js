// Finds definitions, files and routes.

const PLACEHOLDER = /\{[^}]*\}|<[^>]*>|:\w+|\(\?P<.*?\)/;

// Lower is better: the whole name, its beginning, a part, and last a part of the path with it.
function matchOf(definition, words, whole) {
  const name = definition.name.toLowerCase();
  const last = definition.key ? lastName({ name }) : baseName(name);
  if (name === whole || last === whole) return 0;
  if (last.startsWith(whole)) return 1;
  if (words.every((word) => name.includes(word))) return 2;
  if (words.length > 1 && words.every((word) => `${definition.path.toLowerCase()} ${name}`.includes(word)))
    return 3;
  return null;
}

// A URL such as /books/7 finds the route /books/{id}.
function serves(route, url) {
  const parts = (path) => path.split("/").filter(Boolean);
  const [declared, asked] = [
    parts(route.route.toLowerCase()),
    parts(url.replace(/^\w+:\/\/[^/]*|[?#].*/g, "")),
  ];
  const fits = (part, at) => part === asked[at] || PLACEHOLDER.test(part);
  return (
    declared.length === asked.length &&
    declared.some((part, at) => part === asked[at]) &&
    declared.every(fits)
  );
}

function searchView(place) {
  const whole = (place.q ?? "").trim().toLowerCase();
  const words = whole.split(/\s+/);
  if (!whole) return emptyView("Search", "Type a name, a part of a path, or a URL in the box above.");
  const found = definitions
    .map((definition) => ({
      definition,
      match: definition.kind === "route" ? null : matchOf(definition, words, whole),
    }))
    .filter(({ match }) => match !== null);
  const useCount = ({ definition }) => data.uses[definition.id].length;
  found.sort(
    (a, b) => a.match - b.match || a.definition.isTest - b.definition.isTest || useCount(b) - useCount(a),
  );
  const isWanted = (route) => {
    const text = `${route.method} ${route.route}`.toLowerCase();
    return words.every((word) => text.includes(word) || (word.includes("/") && serves(route, word)));
  };
  const routes = data.routes.filter(isWanted);
  if (!found.length && !routes.length) {
    return emptyView(
      "Nothing has that name",
      "Try a shorter part of it. Names inside functions, and text, are not in this page:",
      `ix-hooks text ${shellWord(place.q)}`,
    );
  }
  const names = table(
    [
      ["Name", ({ definition }) => [linkTo(definition), " ", definition.isTest ? tag("test") : null]],
      ["Kind", ({ definition }) => quiet(definition.kind), "narrow"],
      ["Where", ({ definition }) => definition.key && pathAndLine(definition.path, definition.line)],
    ],
    found,
    routes.length ? 12 : PAGE_OF_ROWS,
  );
  const cards = [
    found.length ? card("Definitions and files", found.length, names) : null,
    routes.length ? card("Routes", routes.length, routesTable(routes)) : null,
  ];
  return [heading(`Search: ${place.q}`), whole.startsWith("/") ? cards.reverse() : cards];
}
