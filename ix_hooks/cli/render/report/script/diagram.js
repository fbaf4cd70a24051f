// Boxes and arrows. A box has a `title`, a `remark`, and perhaps a `tone` and a `place`. An arrow has `from`
// and `to`, and perhaps a `tone`, a `dash`, and `isMinor` if it is drawn only while one of its ends is pointed at.
// They are plain SVG: the first view has them, and Plotly alone takes two seconds to load on a slow machine.

const BOX_HEIGHT = 40;
const SAG = 16;
const LETTER_WIDTH = 6.7;
const CURVE_POINTS = 16;

// `arrange` is given the width. It sets each box's `x`, `y` (its centre) and `width`, and returns the height.
// The holder's `pointAt` shows the arrows of one box.
function diagram(description, boxes, arrows, arrange) {
  const holder = el("div.diagram");
  holder.setAttribute("role", "img");
  holder.setAttribute("aria-label", description);
  // By then the view is in the page, and the holder has a width.
  queueMicrotask(() => {
    const width = holder.clientWidth;
    const height = arrange(width);
    const lines = svg("g");
    const drawn = boxes.map((box) => pointing(drawBox(box), holder, box));
    holder.pointAt = (pointed) => {
      const shown = arrows.filter((arrow) => (pointed ? touches(arrow, pointed) : !arrow.isMinor));
      lines.replaceChildren(...shown.map((arrow) => drawArrow(arrow, pointed)));
      boxes.forEach((box, at) => {
        const isAside = pointed && box !== pointed && !shown.some((arrow) => touches(arrow, box));
        drawn[at].classList.toggle("is-aside", Boolean(isAside));
      });
    };
    holder.pointAt(null);
    const captions = boxes
      .filter((box) => box.caption)
      .map((box) => svg("text", { x: box.x, y: 13, class: "remark" }, box.caption));
    holder.append(svg("svg", { width, height }, lines, ...drawn, ...captions));
  });
  return holder;
}

function svg(name, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

function drawBox(box) {
  const room = Math.floor((box.width - 10) / LETTER_WIDTH);
  const { title, remark } = box.title.length > room && box.wrapped ? box.wrapped : box;
  const frame = {
    x: box.x - box.width / 2,
    y: box.y - BOX_HEIGHT / 2,
    width: box.width,
    height: BOX_HEIGHT,
    rx: 6,
  };
  const group = svg(
    "g",
    { class: `box ${box.tone ?? ""} ${box.place ? "leads-on" : ""}`, tabindex: -1 },
    svg("title", {}, box.name ?? box.title),
    svg("rect", frame),
    svg("text", { x: box.x, y: box.y - 3 }, shortened(title, room)),
    svg("text", { x: box.x, y: box.y + 12, class: "remark" }, shortened(remark, room + 2)),
  );
  if (box.place) group.addEventListener("click", () => go(box.place));
  return group;
}

// A path says most at its end, and a list at its beginning.
function shortened(text, length) {
  if (text.length <= length) return text;
  if (/^\+ |, | · /.test(text)) return `${text.slice(0, length - 1)}…`;
  return `…${text.slice(1 - length).replace(/^[^/]*(?=\/.{6})/, "")}`.replace(/^…\/?…/, "…");
}

const touches = (arrow, box) => arrow.from === box || arrow.to === box;

function drawArrow(arrow, pointed) {
  const points = arrow.from.isInColumn ? across(arrow) : upOrDown(arrow);
  const [before, tip] = [points.at(-3), points.at(-1)];
  const degrees = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  const tone = arrow.tone || (arrow.from === pointed ? "accent" : "");
  return svg(
    "g",
    { class: `arrow ${tone} ${arrow.dash ?? ""}` },
    svg("polyline", { points: points.map(({ x, y }) => `${x},${y}`).join(" ") }),
    svg("path", { d: "M0,0 -8,-3.5 -8,3.5Z", transform: `translate(${tip.x} ${tip.y}) rotate(${degrees})` }),
  );
}

function across({ from, to }) {
  const side = Math.sign(to.x - from.x);
  return bend(
    { x: from.x + (side * from.width) / 2, y: from.y },
    { x: to.x - (side * to.width) / 2, y: to.y },
    "x",
    "y",
  );
}

// It leans towards where it is going, so that a box's arrows do not all meet, and passes other rows by its `gaps`.
function upOrDown({ from, to, gaps = [] }) {
  const side = Math.sign(to.y - from.y);
  const edge = (box, towards, vertical) => ({
    x: box.x + Math.tanh((towards.x - box.x) / 300) * box.width * 0.4 + side * 5,
    y: box.y + (vertical * BOX_HEIGHT) / 2,
  });
  if (!side) return sag(edge(from, to, 1), edge(to, from, 1));
  const passes = gaps.flatMap(({ x, y }) =>
    [-1, 1].map((end) => ({ x, y: y + (end * side * BOX_HEIGHT) / 2 })),
  );
  const stops = [edge(from, gaps[0] ?? to, side), ...passes, edge(to, gaps.at(-1) ?? from, -side)];
  return stops.slice(1).flatMap((stop, at) => bend(stops[at], stop, "y", "x"));
}

const shares = () => Array.from({ length: CURVE_POINTS + 1 }, (_, step) => step / CURVE_POINTS);

// An S that runs evenly `along` one axis.
function bend(start, end, along, aside) {
  return shares().map((share) => ({
    [along]: start[along] + (end[along] - start[along]) * share,
    [aside]: start[aside] + (end[aside] - start[aside]) * share * share * (3 - 2 * share),
  }));
}

// Between two boxes of one row, below it.
function sag(start, end) {
  return shares().map((share) => ({
    x: start.x + ((end.x - start.x) * (1 - Math.cos(share * Math.PI))) / 2,
    y: start.y + SAG * Math.sin(share * Math.PI),
  }));
}

// Lets a row of a list stand for its box, for the pointer and the keyboard alike.
function pointing(element, picture, box) {
  for (const name of ["mouseenter", "focusin"])
    element.addEventListener(name, () => picture.pointAt?.(box ?? null));
  for (const name of ["mouseleave", "focusout"])
    element.addEventListener(name, () => picture.pointAt?.(null));
  return element;
}
