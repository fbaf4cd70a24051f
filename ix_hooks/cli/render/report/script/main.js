// Shows the view that the URL names, and answers the header's controls.

const VIEWS = new Map([
  ["map", { title: "Map", draw: mapView }],
  ["hot-spots", { title: "Hot spots", draw: hotSpotsView }],
  ["cycles", { title: "Cycles", draw: cyclesView }],
  ["routes", { title: "Routes", draw: routesView }],
  ["branch", { title: "Branch", draw: branchView }],
  ["activity", { title: "Activity", draw: activityView }],
  ["search", { draw: searchView }],
]);
const PRIVATE =
  "This page is private: it holds conversations and memories. To share one, write it without --activity.";
const TYPING_PAUSE = 120;

const [view, tabs, search, themeButton, about] = ["view", "tabs", "search", "theme", "about"].map((id) =>
  document.getElementById(id),
);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (currentPlace().theme ?? (prefersDark.matches ? "dark" : "light")) === "dark";

function show() {
  const place = currentPlace();
  const name = VIEWS.has(place.view) ? place.view : "map";
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  themeButton.textContent = isDark() ? "Light theme" : "Dark theme";
  const titled = [...VIEWS].filter(([, { title }]) => title);
  tabs.replaceChildren(...titled.map(([each, { title }]) => link({ view: each }, title)));
  tabs.children[titled.findIndex(([each]) => each === name)]?.setAttribute("aria-current", "page");
  if (document.activeElement !== search) search.value = place.q ?? "";
  eraseCharts();
  view.replaceChildren(
    ...el("div", data.activity && el("p.notice", PRIVATE), VIEWS.get(name).draw(place)).childNodes,
  );
}

// After a link, the keyboard goes on from the new view's heading.
addEventListener("hashchange", () => {
  search.blur();
  show();
  scrollTo(0, 0);
  view.querySelector("h1").focus({ preventScroll: true });
});

function debounced(act) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(act, TYPING_PAUSE);
  };
}

// A whole search is one step of the browser's history.
function showSearch() {
  const isSearching = currentPlace().view === "search";
  if (isSearching && (currentPlace().q ?? "") === search.value) return;
  history[isSearching ? "replaceState" : "pushState"](null, "", address({ view: "search", q: search.value }));
  show();
}

search.addEventListener(
  "input",
  debounced(() => document.activeElement === search && showSearch()),
);
search.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== "ArrowDown") return;
  event.preventDefault();
  showSearch();
  const first = view.querySelector("a");
  if (event.key === "Enter") first?.click();
  else first?.focus();
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.select();
  search.focus();
});
themeButton.addEventListener("click", () => {
  history.replaceState(null, "", address({ ...currentPlace(), theme: isDark() ? "light" : "dark" }));
  show();
});
prefersDark.addEventListener("change", show);

// The pictures are laid out for a width.
let drawnWidth = innerWidth;
addEventListener(
  "resize",
  debounced(() => {
    if (innerWidth !== drawnWidth) show();
    drawnWidth = innerWidth;
  }),
);

const unread = data.unindexed.map((kind) => count(kind.files, `${kind.ending} file`));
about.append(
  `Written by ix-hooks ${data.version} on ${when(data.written)}.`,
  unread.length ? ` Not read: ${unread.join(", ")}.` : "",
);
show();
