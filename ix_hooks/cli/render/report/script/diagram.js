// Boxes and arrows. A box has a `title`, a `remark`, and perhaps a `tone` and a `place`. An arrow has `from`
// and `to`, and perhaps a `tone`, a `dash`, and `isMinor` if it is drawn only while one of its ends is pointed at.

const BOX_HEIGHT = 46;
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
    const remark = `<span style="font-size:11px;fill:${colour("quiet")}">${label(shortened(box.remark, room + 2))}</span>`;
    return `${label(shortened(box.title, room))}<br>${remark}`;
  };
  return {
    type: "bar",
    orientation: "h",
    zorder: 1,
    base: boxes.map((box) => box.x - box.width / 2),
    x: boxes.map((box) => box.width),
    y: boxes.map((box) => box.y),
    width: BOX_HEIGHT - 6,
    text: boxes.map(words),
    textposition: "inside",
    insidetextanchor: "middle",
    textangle: 0,
    textfont: { color: boxes.map((box) => colour(isLit(box) ? "text" : "arrow")) },
    hoverinfo: "none",
    marker: {
      cornerradius: 6,
      color: boxes.map((box) => colour(isLit(box) ? (box.tone ? `${box.tone}-fill` : "box") : "card")),
      line: { width: boxes.map((box) => (box === pointed ? 2 : 1)), color: boxes.map((box) => colour(isLit(box) ? box.tone || "arrow" : "line")) },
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
      marker: { color, symbol: "arrow", angleref: "previous", opacity: 1, line: { width: 0 }, size: points.map((point) => (point.isTip ? 9 : 0)) },
    };
  });
}

// An arrow leaves and enters by the sides that face each other. In rows, it leans towards its other end, so
// that the arrows of one box do not all meet in one point.
function curve({ from, to }) {
  const isSideways = from.isInColumn || from.y === to.y;
  const [along, across] = isSideways ? ["x", "y"] : ["y", "x"];
  const direction = Math.sign(to[along] - from[along]);
  const endAt = (box, other, side) => {
    const depth = isSideways ? box.width : BOX_HEIGHT - 6;
    const lean = isSideways ? 0 : Math.tanh((other.x - box.x) / 400) * box.width * 0.4 + direction * 5;
    return { [along]: box[along] + (side * depth) / 2, [across]: box[across] + lean };
  };
  const [start, end] = [endAt(from, to, direction), endAt(to, from, -direction)];
  return Array.from({ length: CURVE_POINTS + 1 }, (_, step) => {
    const share = step / CURVE_POINTS;
    const eased = 0.25 * share + 0.75 * share * share * (3 - 2 * share);
    return {
      [along]: start[along] + (end[along] - start[along]) * share,
      [across]: start[across] + (end[across] - start[across]) * eased,
      isTip: step === CURVE_POINTS,
    };
  });
}

// Columns from left to right, each `[caption, boxes]`.
function inColumns(columns) {
  const TOP = 22;
  return (width) => {
    const tallest = Math.max(...columns.map(([, boxes]) => boxes.length));
    const boxWidth = Math.min(330, (width / columns.length) * 0.74);
    columns.forEach(([caption, boxes], column) => {
      const x = boxWidth / 2 + 2 + ((width - boxWidth - 4) * column) / (columns.length - 1);
      const top = TOP + ((tallest - boxes.length) * BOX_HEIGHT) / 2;
      boxes.forEach((box, at) => {
        Object.assign(box, { x, y: top + (at + 0.5) * BOX_HEIGHT, width: boxWidth, isInColumn: true });
        box.caption = at ? "" : caption;
      });
    });
    return TOP + tallest * BOX_HEIGHT;
  };
}

// Rows from top to bottom, so that arrows point down wherever they can. Each arrow has a `weight`.
function inLayers(boxes, arrows) {
  return (width) => {
    const perRow = Math.max(2, Math.floor(width / 142));
    const drawn = arrows.filter((arrow) => !arrow.isMinor);
    const layers = layered(usersFirst(boxes, arrows), drawn, perRow);
    const pitch = Math.max(BOX_HEIGHT + 26, Math.min(110, (innerHeight - 190) / layers.length));
    const place = (layer, level) => {
      const slot = Math.min(width / layer.length, 270);
      layer.forEach((box, at) => {
        const x = width / 2 + (at - (layer.length - 1) / 2) * slot;
        Object.assign(box, { x, y: level * pitch + BOX_HEIGHT / 2, width: Math.min(slot - 12, 220) });
      });
    };
    layers.forEach(place);
    // Each box moves towards its neighbours, which undoes most crossings.
    for (let sweep = 0; sweep < 8; sweep++) {
      layers.forEach((layer, level) => {
        const pull = new Map(layer.map((box) => [box, centreOfNeighbours(box, drawn)]));
        place(layer.sort((a, b) => pull.get(a) - pull.get(b)), level);
      });
    }
    return (layers.length - 1) * pitch + BOX_HEIGHT;
  };
}

function centreOfNeighbours(box, arrows) {
  const others = arrows.filter((arrow) => touches(arrow, box)).map(({ from, to }) => (from === box ? to : from).x);
  return others.length ? sum(others) / others.length : box.x;
}

// Repeatedly takes the box that uses the others most and is used by them least.
function usersFirst(boxes, arrows) {
  const left = new Set(boxes);
  const order = [];
  while (left.size) {
    const open = arrows.filter((arrow) => left.has(arrow.from) && left.has(arrow.to));
    const weightAt = (box, end) => sum(open.filter((arrow) => arrow[end] === box).map((arrow) => arrow.weight));
    const share = (box) => weightAt(box, "to") / (weightAt(box, "to") + weightAt(box, "from") + 1);
    const next = [...left].reduce((best, box) => (share(box) < share(best) ? box : best));
    order.push(next);
    left.delete(next);
  }
  return order;
}

// From the bottom up, puts each box in the lowest row that has room and is above all that it points to.
function layered(order, arrows, perRow) {
  const levels = new Map();
  const layers = [];
  for (const box of order.toReversed()) {
    const below = arrows.filter((arrow) => arrow.from === box && levels.has(arrow.to));
    let level = Math.max(-1, ...below.map((arrow) => levels.get(arrow.to))) + 1;
    while (layers[level]?.length >= perRow) level++;
    (layers[level] ??= []).push(box);
    levels.set(box, level);
  }
  return layers.reverse();
}

// Lets a row of a list stand for its box, for the pointer and the keyboard alike.
function pointing(element, picture, box) {
  for (const name of ["mouseenter", "focusin"]) element.addEventListener(name, () => picture.pointAt?.(box ?? null));
  for (const name of ["mouseleave", "focusout"]) element.addEventListener(name, () => picture.pointAt?.(null));
  return element;
}
