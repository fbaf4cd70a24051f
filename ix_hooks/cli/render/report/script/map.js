// The map: the subsystems, the parts or files of one, a folder outside them, and a file.

const MAX_BOXES = 30;
const ARROWS_FROM_EACH = 2;
const OTHERS = "Tests and other files";

function mapView(place) {
  if (place.file) return place.key ? definitionView(place) : fileView(place.file);
  if (place.folder) return folderView(place.folder);
  if (place.region) return regions.has(place.region) ? regionView(regions.get(place.region)) : missingView(place.region);
  return topView();
}

function missingView(name) {
  return emptyView("Not in this report", `${name} may have been renamed since that link was made. Search for it above.`);
}

function topView() {
  if (!files.size) {
    return emptyView("No source was found", "No file here is in a language that ix-hooks reads. This says what was left out:", "ix-hooks status");
  }
  const own = [...files.values()].filter((file) => file.isOwnCode);
  const parts = outermost.length > 1 ? outermost.map(partOfRegion) : own.map(partOfFile);
  const others = unplacedFiles().length;
  const summary = `${count(own.length, "source file")}, ${count(definitions.length - files.size, "definition")}`;
  const rest = others && el("p", link({ view: "map", folder: "/" }, OTHERS), " ", quiet(count(others, "file")));
  const title = outermost.length > 1 ? "Subsystems" : "Files";
  return [heading(title, quiet(summary), rest || null), parts.length ? partsView(title, parts) : note("All of the source is in tests.")];
}

function regionView(region) {
  const title = region.children.length ? "Parts" : "Files";
  const parts = region.children.length ? region.children.map(partOfRegion) : region.files.map(partOfFile);
  const outside = (side) => {
    const inside = new Set(region.files);
    const others = region.files.flatMap((file) => file[side]).filter((file) => !inside.has(file) && file.region);
    return [...grouped(others, (file) => nearestStranger(file.region, region))].sort((a, b) => b[1].length - a[1].length);
  };
  const neighbours = (words, side) => {
    const draw = ([other, links]) => row(link(placeOfRegion(other), other.label), quiet(count(links.length, "link")));
    return card(words, null, rows(outside(side), draw, "No other subsystem.", 6));
  };
  const top = heading(region.label, quiet(count(region.files.length, "file")));
  top.prepend(trail(region.parent));
  return [top, partsView(title, parts, el("div.columns", neighbours("It uses", "uses"), neighbours("It is used by", "users")))];
}

const ancestry = (region) => (region ? [...ancestry(region.parent), region] : []);

// The outermost region around `other` that does not also hold `region`.
function nearestStranger(other, region) {
  return ancestry(other).find((each) => !ancestry(region).includes(each)) ?? other;
}

function trail(region, ...further) {
  const steps = [link({ view: "map" }, "Map"), ...ancestry(region).map((each) => link(placeOfRegion(each), each.label)), ...further];
  const element = el("nav.trail", steps.map((step) => [step, " › "]));
  element.setAttribute("aria-label", "Path");
  return element;
}

function trailTo(file, ...further) {
  if (file.region) return trail(file.region, ...further);
  return trail(null, link({ view: "map", folder: `/${folderOf(file.path)}` }, folderOf(file.path) || OTHERS), ...further);
}

// A label is folders joined by " + ", or a folder and its chief files after ": ". A box has room for the first.
function partOfRegion(region) {
  const [first, ...rest] = region.label.split(" + ");
  const size = count(region.files.length, "file");
  const remark = rest.length ? `+ ${rest.map(baseName).join(", ")} · ${region.files.length}` : size;
  return { title: first, remark, name: region.label, size, files: region.files, place: placeOfRegion(region) };
}

function partOfFile(file) {
  const size = count(file.line, "line");
  const remark = folderOf(file.path).slice(0, -1) || size;
  return { title: baseName(file.path), remark, name: file.path, size, files: [file], place: placeOf(file) };
}

// A link is a pair of files of which the first uses the second.
function arrowsBetween(parts) {
  const homes = new Map(parts.flatMap((part) => part.files.map((file) => [file, part])));
  return parts.flatMap((from) => {
    const targets = from.files.flatMap((file) => file.uses).map((file) => homes.get(file));
    const groups = [...grouped(targets.filter((to) => to && to !== from), (to) => to)];
    const arrows = groups.map(([to, links]) => ({ from, to, weight: links.length }));
    // Between files all weigh the same, and one to a file that few use says more.
    const usersOf = (arrow) => sum(arrow.to.files.map((file) => file.users.length));
    arrows.sort((a, b) => b.weight - a.weight || usersOf(a) - usersOf(b));
    return arrows.map((arrow, rank) => ({ ...arrow, isMinor: rank >= ARROWS_FROM_EACH }));
  });
}

function partsView(title, parts, ...below) {
  const boxes = parts.slice(0, MAX_BOXES);
  const arrows = arrowsBetween(boxes);
  const isCrowded = arrows.length > 2 * boxes.length;
  for (const arrow of arrows) arrow.isMinor &&= isCrowded;
  const usersOf = (box) => arrows.filter((arrow) => arrow.to === box).length;
  for (const box of boxes) box.tone = usersOf(box) >= Math.max(3, boxes.length / 3) ? "accent" : "";
  const picture = diagram(`${title}, and which uses which`, boxes, arrows, inLayers(boxes, arrows));
  const key = el(
    "p.key.quiet",
    isCrowded ? "Arrows lead to the two that each uses most. Point at a box for all of its arrows, and click to open it." : "Arrows lead to what each uses. Click a box to open it.",
    boxes.some((box) => box.tone) && tag("widely used", "accent"),
    parts.length > boxes.length && `The first ${boxes.length} of ${parts.length} are drawn.`,
  );
  const draw = (part) => pointing(row(link(part.place, part.name), quiet(part.size)), picture, boxes.includes(part) ? part : null);
  return el("div.beside", el("div.stack", el("section.card", key, picture), below), card(title, parts.length, rows(parts, draw, "")));
}

const unplacedFiles = () => [...files.values()].filter((file) => !file.region);

// `folder` begins with a slash, so that the root has a name in the URL.
function folderView(folder) {
  const prefix = folder.slice(1);
  const inside = unplacedFiles().filter((file) => file.path.startsWith(prefix));
  if (!inside.length) return missingView(prefix);
  const entries = [...grouped(inside, (file) => file.path.slice(prefix.length).replace(/\/.*/s, "/"))];
  entries.sort(([a], [b]) => b.endsWith("/") - a.endsWith("/"));
  const draw = ([name, held]) => {
    if (!name.endsWith("/")) return row(fileLink(held[0].path, name), quiet(count(held[0].line, "line")));
    return row(link({ view: "map", folder: folder + name }, name), quiet(count(held.length, "file")));
  };
  const top = heading(prefix || OTHERS, quiet("in no subsystem: tests, examples, templates, and files with no link"));
  const above = folderOf(folder.slice(0, -1));
  top.prepend(prefix ? trail(null, link({ view: "map", folder: above }, above.slice(1) || OTHERS)) : trail(null));
  return [top, el("section.card", rows(entries, draw, ""))];
}

function fileView(path) {
  const file = files.get(path);
  if (!file) return missingView(path);
  const trusted = (uses) => uses.filter((use) => use.confidence !== "guess");
  const incoming = trusted([file, ...file.held].flatMap(usesOf)).map((use) => files.get(use.user.path));
  const bySites = [...grouped([...incoming, ...file.users], (user) => user)].sort((a, b) => b[1].length - a[1].length);
  const users = bySites.map(([user]) => user).filter((user) => user !== file);
  const [tests, others] = [users.filter((user) => user.isTest), users.filter((user) => !user.isTest)];
  const held = table(
    [
      ["Line", (each) => each.line, "number"],
      ["Name", linkTo],
      ["Kind", (each) => quiet(each.kind), "narrow"],
      ["Known uses", (each) => number(trusted(usesOf(each)).length), "number"],
    ],
    file.held,
  );
  const list = (title, members, whenEmpty) => card(title, members.length, rows(members, linkTo, whenEmpty, 8));
  const top = heading(path, quiet(count(file.line, "line")), file.isTest ? tag("test") : null);
  top.prepend(trailTo(file));
  const isCycled = data.cycles.some((cycle) => cycle.members.includes(path));
  if (isCycled) top.append(link({ view: "cycles" }, tag("in an import cycle", "bad")));
  const picture = neighbourhood({ ...partOfFile(file), place: null }, ["Used by", others.map(partOfFile)], ["Uses", file.uses.map(partOfFile)]);
  const lists = el(
    "div.stack",
    list("Used by", others, "No other file is known to use it."),
    file.isOwnCode && list("Uses", file.uses, "No other file of the project."),
    list("Tests that use it", tests, "No test uses it directly. Open a definition for those that reach it."),
  );
  const definitionsCard = card("Definitions", file.held.length, file.held.length ? held : note("It defines nothing."));
  return [top, el("div.beside", el("div.stack", picture, definitionsCard), lists)];
}
