// The review of a branch: what changed, what that reaches, what broke, and what no test covers.

const MAX_DRAWN = 10;
const RISK_TONES = { critical: "bad", high: "bad", medium: "warn", unknown: "warn", low: "good" };

function branchView() {
  const review = data.branch;
  if (!review) {
    return emptyView(
      "No branch is in this report",
      "To see what a branch changes, reaches, breaks and leaves untested, write it again with:",
      "ix-hooks report --base main",
    );
  }
  const since = `since ${review.base.slice(0, 10)}${review.against === "HEAD" ? "" : `, the merge base with ${review.against}`}`;
  if (!review.files && review.unchecked.length) {
    const reasons = review.unchecked.map((gap) => gap.reason).join("; ");
    return emptyView("Nothing was compared", `Not checked: ${reasons}. To see what there is:`, "git status");
  }
  if (!review.files) {
    return emptyView(
      "Nothing has changed",
      `No file differs ${since}. To see the last commit:`,
      "ix-hooks report --base HEAD~1",
    );
  }
  const reached = new Set(review.changed.flatMap((change) => change.reaches));
  return [
    heading("Branch", quiet(`${count(review.files, "file")} changed ${since}`)),
    figures(
      [review.changed.length, "changed"],
      [reached.size, reached.size === 1 ? "file reached" : "files reached"],
      [review.results.length, "broken", "bad"],
      [review.warnings.length, "probably unfinished", "warn"],
      [review.untested.length, "with no test", "warn"],
      [review.unchecked.length, "not checked"],
    ),
    review.changed.length ? branchPicture(review) : null,
    el("div.beside.even", el("div.stack", findingCards(review)), el("div.stack", changeCards(review))),
  ];
}

function findingCards(review) {
  const finding = (found) => [
    site(found.path, found.line),
    ` ${found.problem}`,
    found.snippet && el("pre", found.snippet),
  ];
  const untested = (change) => row(changeLink(change), !change.complete && tag("may be reached unseen"));
  const gap = ({ path, reason }) => [el("code", fileLink(path)), " ", quiet(reason)];
  return [
    listCard("Broken", review.results, finding, "Nothing is certainly broken in what was checked."),
    listCard("Probably unfinished", review.warnings, finding),
    listCard(
      "No test is known to reach",
      review.untested,
      untested,
      "No function or class that changed is without a test.",
    ),
    listCard("New, and nothing here uses it", review.unused, changeLink),
    listCard("Not checked", review.unchecked, gap),
  ];
}

function changeCards(review) {
  const companion = (each) => [
    fileLink(each.path),
    " ",
    quiet(`in ${each.together} of the last ${each.commits} commits of ${each.with}`),
  ];
  return [
    listCard(
      "Changed, riskiest first",
      review.changed,
      changeRow,
      "No definition has changed: only tests, comments or other files.",
    ),
    card(
      "Nearest tests",
      review.tests.length,
      review.command && command(review.command),
      rows(review.tests, nearTest, "None is known.", 5),
    ),
    listCard("Usually changed with these", review.usuallyChanged, companion),
  ];
}

const nearTest = (test) => [
  row(test.name || baseName(test.path), confidenceTag(test)),
  quiet(site(test.path, test.line)),
];
const isSameChange = (a, b) => a.id === b.id && a.qualifiedName === b.qualifiedName;

// What was removed has no page, but its file may have.
function placeOfChange(change) {
  const key = change.key ?? data.branch.changed.find((each) => isSameChange(each, change))?.key;
  const definition = findDefinition(change.path, key) ?? files.get(change.path);
  return definition && placeOf(definition);
}

function changeLink(change) {
  const place = placeOfChange(change);
  return [
    place ? link(place, change.qualifiedName) : change.qualifiedName,
    " ",
    pathAndLine(change.path, change.line),
  ];
}

function changeRow(change) {
  const known = `${change.complete ? "" : "at least "}${count(change.dependents, "dependent")} in ${count(change.reaches.length, "file")}`;
  const summary = `${change.change}; ${change.dependents ? known : "no known dependent"}`;
  const reaches = change.reaches.length
    ? el(
        "details",
        el("summary.quiet", summary),
        rows(change.reaches, (path) => fileLink(path), "", 10),
      )
    : quiet(summary);
  return [row(changeLink(change), tag(`${change.riskLevel} risk`, RISK_TONES[change.riskLevel])), reaches];
}

// The changes stand in the middle, between the files that use them and the tests that reach them.
function branchPicture(review) {
  const breaksIn = grouped(review.results, (found) => found.path);
  const isUntested = (change) => review.untested.some((each) => isSameChange(each, change));
  const drawn = review.changed.filter((change) => !change.partOf).slice(0, MAX_DRAWN);
  const changes = drawn.map((change) => ({
    change,
    title: change.kind === "file" ? baseName(change.path) : change.qualifiedName,
    remark: [change.change, `${change.riskLevel} risk`, isUntested(change) && "no test"]
      .filter(Boolean)
      .join(" · "),
    tone: isUntested(change) ? "warn" : "accent",
    place: placeOfChange(change),
  }));
  const fileBox = (path, tone) => {
    const broken = breaksIn.get(path);
    const remark = broken
      ? `${count(broken.length, "break")} · ${baseName(folderOf(path).slice(0, -1)) || "."}`
      : folderOf(path);
    return {
      path,
      title: baseName(path),
      remark,
      tone: broken ? "bad" : tone,
      place: files.has(path) && { view: "map", file: path },
    };
  };
  const side = (paths, tone) => {
    const weights = grouped(paths, (path) => path);
    const ranked = [...weights.keys()].sort(
      (a, b) => breaksIn.has(b) - breaksIn.has(a) || weights.get(b).length - weights.get(a).length,
    );
    return atMost(
      MAX_DRAWN,
      ranked.map((path) => fileBox(path, tone)),
    );
  };
  const isTestFile = (path) => Boolean(files.get(path)?.isTest);
  const usersOf = (change) => change.reaches.filter((path) => !isTestFile(path));
  const testsOf = (change) => [...new Set([...change.testFiles, ...change.reaches.filter(isTestFile)])];
  const brokenPaths = [...breaksIn.keys()];
  const users = side([...drawn.flatMap(usersOf), ...brokenPaths.filter((path) => !isTestFile(path))], "");
  const tests = side([...drawn.flatMap(testsOf), ...brokenPaths.filter(isTestFile)], "good");
  const arrowsFrom = (boxes, pathsOf) =>
    changes.flatMap((to) => {
      const ends = new Set(
        pathsOf(to.change).map((path) => boxes.find((box) => box.path === path) ?? boxes.at(-1)),
      );
      const isBrokenBy = (from) =>
        breaksIn.get(from.path)?.some((found) => found.problem.includes(to.change.name));
      return [...ends].map((from) => ({
        from,
        to,
        tone: isBrokenBy(from) ? "bad" : "",
        isMinor: from.isRest,
      }));
    });
  const arrows = [...arrowsFrom(users, usersOf), ...arrowsFrom(tests, testsOf)];
  // Each file stands near the changes that it leads to.
  const height = (box) => {
    const places = arrows.filter((arrow) => arrow.from === box).map((arrow) => changes.indexOf(arrow.to));
    return box.isRest ? Infinity : sum(places) / (places.length || 1);
  };
  for (const boxes of [users, tests]) boxes.sort((a, b) => height(a) - height(b));
  const columns = [
    ["Files that use them", users],
    ["Changes", changes],
    ["Tests that reach them", tests],
  ];
  const key = el(
    "p.key.quiet",
    tag("has a break", "bad"),
    tag("no test", "warn"),
    review.changed.length > drawn.length &&
      `The ${drawn.length} riskiest of ${number(review.changed.length)} changes are drawn. `,
    "Point at a box for its arrows alone.",
  );
  return el(
    "section.card",
    key,
    diagram(
      "The changes, the files that use them, and their tests",
      [...users, ...changes, ...tests],
      arrows,
      inColumns(columns),
    ),
  );
}
