// Hot spots, import cycles and routes.

const NUMBERED_SPOTS = 10;
// With fewer, all the files would lie on one line.
const COMMITS_FOR_AN_AXIS = 5;
const testedShare = (spot) => Math.round((100 * spot.tested) / spot.functions);

function hotSpotsView() {
  const spots = data.hotSpots;
  if (!spots.length) {
    return emptyView(
      "No hot spots",
      "No file with functions is used by another. This says which files were read:",
      "ix-hooks status",
    );
  }
  const hasHistory = spots.some((spot) => spot.commits);
  const testedTag = (spot) =>
    tag(`${testedShare(spot)}%`, testedShare(spot) < 34 ? "bad" : testedShare(spot) < 67 ? "warn" : "good");
  const columns = [
    ["", (spot) => quiet(spots.indexOf(spot) + 1), "number"],
    ["File, hottest first", (spot) => fileLink(spot.path)],
    ["Used by", (spot) => number(spot.dependents), "number"],
    hasHistory && ["Commits", (spot) => number(spot.commits), "number"],
    ["Tested", testedTag, "number"],
  ];
  const history = hasHistory
    ? `Commits are among the last ${number(data.commits)} that changed few files.`
    : "There is no history here, so how often files change is not known. In a shallow clone, run git fetch --unshallow.";
  const method = `Tested is the share of a file's functions within ${data.testedWithin} known calls of a test, which is not line coverage.`;
  return [
    heading("Hot spots", quiet("much depended on, often changed, little tested")),
    el(
      "div.beside.even",
      el("section.card", hotSpotsChart(spots.toReversed()), note(history, " ", method)),
      el("section.card", table(columns.filter(Boolean), spots, 16)),
    ),
  ];
}

// The hottest come last, so that they lie on top.
function hotSpotsChart(spots) {
  const hasHistory = spots.some((spot) => spot.commits >= COMMITS_FOR_AN_AXIS);
  const ranks = spots.map((_, at) => spots.length - at);
  const size = (spot) => (hasHistory ? spot.commits : 100 - testedShare(spot));
  const describe = (spot) =>
    `${label(spot.path)}<br>used by ${count(spot.dependents, "file")}, ${count(spot.commits, "commit")}, ${testedShare(spot)}% tested`;
  return chart("Files by their dependents, commits and tests", () => ({
    traces: [
      {
        type: "scatter",
        mode: "markers+text",
        cliponaxis: false,
        x: spots.map((spot) => spot.dependents),
        y: spots.map(size),
        text: ranks.map((rank) => (rank <= NUMBERED_SPOTS ? rank : "")),
        textfont: { color: "#ffffff", size: 11, weight: 700 },
        hovertext: spots.map(describe),
        hoverinfo: "text",
        marker: {
          size: ranks.map((rank) => (rank <= NUMBERED_SPOTS ? 22 : 8)),
          opacity: 1,
          line: { width: 1, color: colour("card") },
          color: spots.map(testedShare),
          cmin: 0,
          cmax: 100,
          colorscale: [
            [0, "#d9382c"],
            [0.5, "#c98a12"],
            [1, "#3b82d9"],
          ],
          colorbar: { title: { text: "Tested" }, ticksuffix: "%", thickness: 10, len: 0.6, outlinewidth: 0 },
        },
      },
    ],
    layout: {
      height: Math.max(340, Math.min(620, innerHeight - 240)),
      margin: { l: 0, r: 0, t: 16, b: 0 },
      xaxis: {
        type: "log",
        title: { text: "Files that use it", standoff: 10 },
        tickvals: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000],
      },
      yaxis: {
        title: { text: hasHistory ? "Commits" : "Not tested (%)", standoff: 12 },
        rangemode: "tozero",
      },
    },
    choose: (at) => go({ view: "map", file: spots[at].path }),
  }));
}

function cyclesView() {
  if (!data.cycles.length) {
    return emptyView(
      "No import cycle was found",
      "Imports inside functions and of types alone do not count. For other smells:",
      "ix-hooks smells",
    );
  }
  const cycles = el("div.columns");
  const more = paged(cycles, data.cycles, cycleCard, 6);
  return [
    heading(
      "Import cycles",
      quiet("files or packages that import each other; moving one import of a loop breaks it"),
    ),
    cycles,
    more,
  ];
}

function cycleCard({ members, loop }) {
  const unit = files.has(members[0]) ? "file" : "package";
  const boxes = loop.map((step) => partOfFile(files.get(step.path)));
  const arrows = boxes.map((from, at) => ({
    from,
    to: boxes[(at + 1) % boxes.length],
    weight: 1,
    tone: "bad",
  }));
  const draw = (step) => [
    site(step.path, step.line),
    el("div", quiet("imports "), el("code", fileLink(step.target))),
  ];
  return card(
    `${count(members.length, unit)} import each other`,
    null,
    members.length > loop.length && note("This is one of the shortest loops among them."),
    diagram("A loop of imports", boxes, arrows, inRing(boxes)),
    rows(loop, draw, ""),
    members.length > loop.length &&
      el(
        "details",
        el("summary", `All ${members.length}`),
        rows(members, (member) => fileLink(member), ""),
      ),
  );
}

function routesTable(routes) {
  const handlerOf = (route) => definitions[route.handler];
  return table(
    [
      ["Method", (route) => tag(route.method), "narrow"],
      ["Route", (route) => [el("code", route.route), " ", route.isTest && tag("test")]],
      ["Handler", (route) => link(placeOf(handlerOf(route)), route.handlerName || "inline")],
      ["Where", (route) => pathAndLine(handlerOf(route).path, lineOf(handlerOf(route)))],
    ],
    routes,
  );
}

function routesView() {
  if (!data.routes.length) {
    return emptyView(
      "No routes were found",
      "The project serves no URL through a framework that ix-hooks reads. For its other ways in:",
      "ix-hooks entry-points",
    );
  }
  const inTests = data.routes.filter((route) => route.isTest).length;
  const summary = `${count(data.routes.length - inTests, "route")}${inTests ? `, and ${number(inTests)} in tests` : ""}`;
  return [heading("Routes", quiet(summary)), el("section.card", routesTable(data.routes))];
}
