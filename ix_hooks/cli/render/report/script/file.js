// One file: its definitions, and the files that it uses and is used by.

function fileView(path) {
  const file = files.get(path);
  if (!file) return missingView(path);
  const incoming = [file, ...file.held]
    .flatMap(usesOf)
    .filter(isTrusted)
    .map((use) => files.get(use.user.path));
  const bySites = [...grouped([...incoming, ...file.users], (user) => user)].sort(
    (a, b) => b[1].length - a[1].length,
  );
  const users = bySites.map(([user]) => user).filter((user) => user !== file);
  const [tests, others] = [users.filter((user) => user.isTest), users.filter((user) => !user.isTest)];
  const held = table(
    [
      ["Line", (each) => each.line, "number"],
      ["Name", linkTo],
      ["Kind", (each) => quiet(each.kind), "narrow"],
      ["Known uses", (each) => number(callersOf(each).filter(isTrusted).length), "number"],
    ],
    file.held,
  );
  const top = heading(path, quiet(lengthOf(file)), file.isTest ? tag("test") : null);
  top.prepend(trailTo(file));
  const isCycled = data.cycles.some((cycle) => cycle.members.includes(path));
  if (isCycled) top.append(link({ view: "cycles" }, tag("in an import cycle", "bad")));
  const picture = neighbourhood(
    { ...partOfFile(file), place: null },
    ["Used by", others.map(partOfFile)],
    ["Uses", file.uses.map(partOfFile)],
  );
  const lists = el(
    "div.stack",
    listCard("Used by", others, linkTo, "No other file is known to use it."),
    file.isOwnCode && listCard("Uses", file.uses, linkTo, "No other file of the project."),
    listCard(
      "Tests that use it",
      tests,
      linkTo,
      "No test uses it directly. Open a definition for those that reach it.",
    ),
  );
  const definitionsCard = card(
    "Definitions",
    file.held.length,
    file.held.length ? held : note("It defines nothing."),
  );
  return [top, el("div.beside", el("div.stack", picture, definitionsCard), lists)];
}
