// The pieces that views are built from. Text only ever becomes a text node, so it cannot become markup.

const PAGE_OF_ROWS = 40;
const ROWS_IN_A_CARD = 10;

// `name` may end in classes, as in "div.card". Children that are null, false, 0 or "" are left out.
function el(name, ...children) {
  const [tagName, ...classes] = name.split(".");
  const element = document.createElement(tagName);
  element.classList.add(...classes.filter(Boolean));
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

function button(label, act) {
  const element = el("button", label);
  element.type = "button";
  element.addEventListener("click", act);
  return element;
}

const number = new Intl.NumberFormat("en").format;
const count = (value, noun, plural = `${noun}s`) => `${number(value)} ${value === 1 ? noun : plural}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);
const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);
const quiet = (...children) => el("span.quiet", children);
const note = (...children) => el("p.quiet", children);
const tag = (text, tone = "") => el(`span.tag.${tone}`, text);
const row = (left, right) => el("div.row", el("span", left), right && el("span", right));
const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

function heading(title, ...remarks) {
  const main = el("h1", title);
  main.tabIndex = -1;
  return el("div.heading", main, remarks);
}

function card(title, total, ...children) {
  return el("section.card", el("h2", title, " ", total !== null && quiet(number(total))), children);
}

function command(line) {
  const code = el("code", line);
  const copy = button("Copy", async () => {
    getSelection().selectAllChildren(code); // which is left for the reader to copy, if the page may not
    await navigator.clipboard?.writeText(line).then(
      () => (copy.textContent = "Copied"),
      () => {},
    );
  });
  copy.setAttribute("aria-label", `Copy ${line}`);
  return el("div.command", code, copy);
}

// A whole view that has nothing to show, and says what to do about it.
function emptyView(title, advice, line) {
  return el("section.card.empty", heading(title), el("p", advice), line && command(line));
}

// Fills `holder` with the first items, and returns a button that adds more, if there are any.
function paged(holder, items, draw, size) {
  let shown = 0;
  const addPage = () => {
    const added = items.slice(shown, shown + size).map(draw);
    holder.append(...added);
    shown += added.length;
    size = Math.max(size, PAGE_OF_ROWS) * 2;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    more.hidden = shown === items.length;
    return added[0];
  };
  const more = button("", () => addPage().querySelector("a, button")?.focus());
  more.className = "more";
  addPage();
  return more;
}

function rows(items, draw, whenEmpty, size = PAGE_OF_ROWS) {
  if (!items.length) return note(whenEmpty);
  const list = el("ul.rows");
  return [list, paged(list, items, (item) => el("li", draw(item)), size)];
}

// A card that holds one list. If that is empty and nothing is to be said of it, there is no card.
function listCard(title, items, draw, whenEmpty = "") {
  if (!items.length && !whenEmpty) return null;
  return card(title, items.length, rows(items, draw, whenEmpty, ROWS_IN_A_CARD));
}

// A column is its title, the function that gives its cell, and a class if it is "narrow" or a "number".
function table(columns, items, size = PAGE_OF_ROWS) {
  const body = el("tbody");
  const draw = (item) =>
    el(
      "tr",
      columns.map(([, cell, kind = ""]) => el(`td.${kind}`, cell(item))),
    );
  const head = el(
    "thead",
    el(
      "tr",
      columns.map(([title, , kind = ""]) => el(`th.${kind}`, title)),
    ),
  );
  return [el("table", head, body), paged(body, items, draw, size)];
}

// Each figure is a number, what it counts, and the tone that it has unless it is zero.
function figures(...all) {
  const draw = ([value, words, tone = ""]) =>
    el(`div.card.${value ? tone : ""}`, el("strong", number(value)), " ", words);
  return el("div.figures", all.map(draw));
}
