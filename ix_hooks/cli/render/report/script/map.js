// The map: the subsystems, the parts or files of one, and a folder.

const MAX_BOXES = 30;
// With more boxes than this, a crowded picture has one arrow from each, and not two.
const MANY_BOXES = 14;

function mapView(place) {
  if (place.file) return place.key ? definitionView(place) : fileView(place.file);
  if (place.folder) return folderView(place.folder);
  if (place.region)
    return regions.has(place.region) ? regionView(regions.get(place.region)) : missingView(place.region);
  return topView();
}

function missingView(name) {
  return emptyView(
    "Not in this report",
    `${name} may have been renamed since that link was made. Search for it above.`,
  );
}

function topView() {
  if (!files.size) {
    return emptyView(
      "No source was found",
      "No file here is in a language that ix-hooks reads. This says what was left out:",
      "ix-hooks status",
    );
  }
  const own = [...files.values()].filter((file) => file.isOwnCode);
  const parts = outermost.length > 1 ? outermost.map(partOfRegion) : own.map(partOfFile);
  const summary = `${count(own.length, "source file")}, ${count(sum(own.map((file) => file.held.length)), "definition")}`;
  const title = outermost.length > 1 ? "Subsystems" : "Files";
  return [
    heading(title, quiet(summary), groupings()),
    parts.length ? partsView(title, parts) : note("All of the source is in tests."),
  ];
}

function regionView(region) {
  const title = region.children.length ? "Parts" : "Files";
  const parts = region.children.length ? region.children.map(partOfRegion) : region.files.map(partOfFile);
  const outside = (side) => {
    const inside = new Set(region.files);
    const others = region.files
      .flatMap((file) => file[side])
      .filter((file) => !inside.has(file) && file.region);
    return [...grouped(others, (file) => nearestStranger(file.region, region))].sort(
      (a, b) => b[1].length - a[1].length,
    );
  };
  const neighbours = (words, side) => {
    const draw = ([other, links]) =>
      row(link(placeOfRegion(other), other.label), quiet(count(links.length, "link")));
    return card(words, null, rows(outside(side), draw, "No other subsystem.", 6));
  };
  const top = heading(region.label, quiet(count(region.files.length, "file")));
  top.prepend(trail(region.parent));
  return [
    top,
    partsView(
      title,
      parts,
      el("div.columns", neighbours("It uses", "uses"), neighbours("It is used by", "users")),
    ),
  ];
}

const ancestry = (region) => (region ? [...ancestry(region.parent), region] : []);

// The outermost region around `other` that does not also hold `region`.
function nearestStranger(other, region) {
  return ancestry(other).find((each) => !ancestry(region).includes(each)) ?? other;
}

function trail(region, ...further) {
  const steps = [
    link({ view: "map" }, "Map"),
    ...ancestry(region).map((each) => link(placeOfRegion(each), each.label)),
    ...further,
  ];
  const element = el(
    "nav.trail",
    steps.map((step) => [step, " › "]),
  );
  element.setAttribute("aria-label", "Path");
  return element;
}

function trailTo(file, ...further) {
  if (file.region) return trail(file.region, ...further);
  return folderTrail(folderOf(file.path), ...further);
}

// A label is folders joined by " + ", or a folder and its chief files after ": ". A narrow box has it on two lines.
function partOfRegion(region) {
  const [first, ...rest] = region.label.split(/ \+ |: /);
  const size = count(region.files.length, "file");
  const plus = region.label.startsWith(`${first} + `) ? "+ " : "";
  const remark = rest.length ? plus + rest.map(baseName).join(", ") : size;
  const wrapped = { title: first, remark };
  return {
    title: region.label,
    remark: size,
    wrapped,
    name: region.label,
    size,
    files: region.files,
    place: placeOfRegion(region),
  };
}

const lengthOf = (file) => (file.line ? count(file.line, "line") : "configuration");

function partOfFile(file) {
  const size = lengthOf(file);
  const remark = folderOf(file.path).slice(0, -1) || size;
  return { title: baseName(file.path), remark, name: file.path, size, files: [file], place: placeOf(file) };
}

// A link is a pair of files of which the first uses the second.
function arrowsBetween(parts) {
  const homes = new Map(parts.flatMap((part) => part.files.map((file) => [file, part])));
  return parts.flatMap((from) => {
    const targets = from.files.flatMap((file) => file.uses).map((file) => homes.get(file));
    const groups = [
      ...grouped(
        targets.filter((to) => to && to !== from),
        (to) => to,
      ),
    ];
    return groups.map(([to, links]) => ({ from, to, weight: links.length }));
  });
}

// Thins out a crowded picture, and says what is left.
function thinOut(boxes, arrows) {
  if (arrows.length <= 1.6 * boxes.length) return "Arrows lead to what each uses. Click a box to open it.";
  const usersOf = (box) => arrows.filter((arrow) => arrow.to === box).length;
  for (const box of boxes) box.tone = boxes.length > 8 && usersOf(box) > 0.6 * boxes.length ? "accent" : "";
  const order = usersFirst(boxes, arrows);
  const pointsDown = (arrow) => order.indexOf(arrow.from) < order.indexOf(arrow.to);
  // An arrow to what nearly all use says little, so it counts for less.
  const interest = (arrow) => arrow.weight / Math.sqrt(usersOf(arrow.to));
  for (const own of grouped(arrows, (arrow) => arrow.from).values()) {
    const strongest = Math.max(...own.map((arrow) => arrow.weight));
    const chief = own.filter((arrow) => pointsDown(arrow) && arrow.weight > strongest / 3);
    const kept = chief.sort((a, b) => interest(b) - interest(a)).slice(0, boxes.length > MANY_BOXES ? 1 : 2);
    for (const arrow of own) arrow.isMinor = !kept.includes(arrow);
  }
  // A box with no arrow at all would seem to stand alone.
  for (const box of boxes) {
    const own = arrows.filter((arrow) => touches(arrow, box) && pointsDown(arrow));
    if (own.length && own.every((arrow) => arrow.isMinor))
      own.sort((a, b) => b.weight - a.weight)[0].isMinor = false;
  }
  return "Arrows lead to what each chiefly uses. Point at a box for all of its arrows, and click to open it.";
}

function partsView(title, parts, ...below) {
  const linked = new Set(arrowsBetween(parts).flatMap((arrow) => [arrow.from, arrow.to]));
  const boxes = parts.filter((part) => linked.has(part) || part.place.region).slice(0, MAX_BOXES);
  const arrows = arrowsBetween(boxes);
  const advice = thinOut(boxes, arrows);
  const picture = diagram(`${title}, and which uses which`, boxes, arrows, inLayers(boxes, arrows));
  const key = el(
    "p.key.quiet",
    advice,
    boxes.some((box) => box.tone) && tag("used by most", "accent"),
    parts.length > boxes.length && `${boxes.length} of ${parts.length} are drawn.`,
  );
  const shared = parts[0].place.region
    ? ""
    : sharedFolder(parts.flatMap((part) => part.files.map((file) => file.path)));
  const draw = (part) =>
    pointing(
      row(link(part.place, part.name.slice(shared.length)), quiet(part.size)),
      picture,
      boxes.includes(part) ? part : null,
    );
  const list = card(shared ? `${title} in ${shared}` : title, parts.length, rows(parts, draw, ""));
  if (!boxes.length) return [list, below];
  return el("div.beside", el("div.stack", el("section.card", key, picture), below), list);
}

function sharedFolder(paths) {
  let folder = folderOf(paths[0]);
  while (!paths.every((path) => path.startsWith(folder))) folder = folderOf(folder.slice(0, -1));
  return folder;
}

// `folder` begins with a slash, so that the root has a name in the URL.
function folderView(folder) {
  const inside = [...files.values()].filter((file) => file.path.startsWith(folder.slice(1)));
  if (!inside.length) return missingView(folder.slice(1));
  const prefix = sharedFolder(inside.map((file) => file.path));
  const entries = [...grouped(inside, (file) => file.path.slice(prefix.length).replace(/\/.*/s, "/"))];
  const parts = entries.map(([name, held]) =>
    name.endsWith("/") ? partOfFolder(name, held) : partOfFile(held[0]),
  );
  const weight = (part) => sum(part.files.map((file) => file.uses.length + file.users.length));
  parts.sort((a, b) => weight(b) - weight(a));
  const top = heading(
    prefix || "Folders",
    quiet(count(inside.length, "file")),
    folder === "/" && groupings(),
  );
  if (folder !== "/") top.prepend(folderTrail(folderOf(prefix.slice(0, -1))));
  return [top, partsView("Folders and files", parts)];
}

function partOfFolder(name, held) {
  const folder = sharedFolder(held.map((file) => file.path));
  const size = count(held.length, "file");
  return {
    title: name,
    remark: size,
    name: folder,
    size,
    files: held,
    place: { view: "map", folder: `/${folder}` },
  };
}

function folderTrail(folder, ...further) {
  const names = folder.split("/").slice(0, -1);
  const steps = names.map((name, at) =>
    link({ view: "map", folder: `/${names.slice(0, at + 1).join("/")}/` }, name),
  );
  return trail(null, link({ view: "map", folder: "/" }, "Folders"), ...steps, ...further);
}

function groupings() {
  if (currentPlace().folder) return link({ view: "map" }, "Show by subsystem");
  return link({ view: "map", folder: "/" }, "Show by folder, with the tests");
}
