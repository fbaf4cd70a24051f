// Boxes and arrows. A box has a `title`, a `remark`, and perhaps a `tone` and a `place`. An arrow has `from`
// and `to`, and perhaps a `tone`, a `dash`, and `isMinor` if it is drawn only while one of its ends is pointed at.

const BOX_HEIGHT = 40;
const SAG = 16;
const LETTER_WIDTH = 6.7;
const CURVE_POINTS = 16;

// `arrange` is given the width. It sets each box's `x`, `y` (its centre) and `width`, and returns the height.
// The holder's `pointAt` shows the arrows of one box.
function diagram(description, boxes, arrows, arrange) {
  const holder = chart(description, (width) => {
    const height = arrange(width);
    const layout = {
      height,
      margin: { l: 0, r: 0, t: 0, b: 0 },
      xaxis: { visible: false, range: [0, width] },
      yaxis: { visible: false, range: [height, 0] },
      annotations: boxes.filter((box) => box.caption).map(captionOver),
    };
    const traces = () => [boxesTrace(boxes, arrows, pointed), ...arrowTraces(arrows, pointed)];
    let pointed = null;
    holder.pointAt = (box) => {
      if (box === pointed || !holder.layout) return;
      pointed = box;
      Plotly.react(holder, traces(), holder.layout);
    };
    return {
      traces: traces(),
      layout,
      choose: (at) => boxes[at].place && go(boxes[at].place),
      point: (at) => holder.pointAt(boxes[at] ?? null),
    };
  });
  return holder;
}

function captionOver(box) {
  const font = { color: colour("quiet") };
  return { x: box.x, y: 10, text: label(box.caption), showarrow: false, font };
}

function boxesTrace(boxes, arrows, pointed) {
  const ends = arrows.filter((arrow) => touches(arrow, pointed)).flatMap((arrow) => [arrow.from, arrow.to]);
  const isLit = (box) => !pointed || box === pointed || ends.includes(box);
  const words = (box) => {
    const room = Math.floor((box.width - 10) / LETTER_WIDTH);
    const { title, remark } = box.title.length > room && box.wrapped ? box.wrapped : box;
    const below = `<span style="font-size:11px;fill:${colour(isLit(box) ? "quiet" : "arrow")}">${label(shortened(remark, room + 2))}</span>`;
    return `${label(shortened(title, room))}<br>${below}`;
  };
  return {
    type: "bar",
    orientation: "h",
    zorder: 1,
    base: boxes.map((box) => box.x - box.width / 2),
    x: boxes.map((box) => box.width),
    y: boxes.map((box) => box.y),
    width: BOX_HEIGHT,
    text: boxes.map(words),
    textposition: "inside",
    insidetextanchor: "middle",
    textangle: 0,
    textfont: { color: boxes.map((box) => colour(isLit(box) ? "text" : "arrow")) },
    hoverinfo: "none",
    marker: {
      cornerradius: 6,
      color: boxes.map((box) => colour(isLit(box) ? (box.tone ? `${box.tone}-fill` : "box") : "card")),
      line: {
        width: boxes.map((box) => (box === pointed ? 2 : 1)),
        color: boxes.map((box) => colour(isLit(box) ? box.tone || "arrow" : "line")),
      },
    },
  };
}

const touches = (arrow, box) => arrow.from === box || arrow.to === box;

// One trace for all the arrows that look alike.
function arrowTraces(arrows, pointed) {
  const shown = arrows.filter((arrow) => (pointed ? touches(arrow, pointed) : !arrow.isMinor));
  const toneOf = (arrow) => arrow.tone || (pointed ? (arrow.from === pointed ? "accent" : "quiet") : "arrow");
  return [...grouped(shown, (arrow) => `${toneOf(arrow)} ${arrow.dash}`).values()].map((alike) => {
    const points = alike.flatMap((arrow) => [...curve(arrow), {}]);
    const color = colour(toneOf(alike[0]));
    return {
      type: "scatter",
      mode: "lines+markers",
      hoverinfo: "skip",
      x: points.map((point) => point.x ?? null),
      y: points.map((point) => point.y ?? null),
      line: { color, width: 1.2, dash: alike[0].dash ?? "solid" },
      marker: {
        color,
        symbol: "arrow",
        angleref: "previous",
        opacity: 1,
        line: { width: 0 },
        size: points.map((point) => (point.isTip ? 9 : 0)),
      },
    };
  });
}

// The points of an arrow, the last of which is its tip.
function curve(arrow) {
  const points = arrow.from.isInColumn ? across(arrow) : upOrDown(arrow);
  return [...points.slice(0, -1), { ...points.at(-1), isTip: true }];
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
