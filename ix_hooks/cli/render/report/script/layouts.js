// The ways to arrange the boxes of a diagram.

const GAP = 20;

// Columns from left to right, each `[caption, boxes]`.
function inColumns(columns) {
  const [TOP, PITCH] = [22, BOX_HEIGHT + 6];
  return (width) => {
    const tallest = Math.max(...columns.map(([, boxes]) => boxes.length));
    const boxWidth = Math.min(330, (width / columns.length) * 0.74);
    columns.forEach(([caption, boxes], column) => {
      const x = boxWidth / 2 + 2 + ((width - boxWidth - 4) * column) / (columns.length - 1);
      const top = TOP + ((tallest - boxes.length) * PITCH) / 2;
      boxes.forEach((box, at) => {
        Object.assign(box, { x, y: top + (at + 0.5) * PITCH, width: boxWidth, isInColumn: true });
        box.caption = at ? "" : caption;
      });
    });
    return TOP + tallest * PITCH;
  };
}

// Rows from top to bottom, so that arrows point down wherever they can. Each arrow has a `weight`.
function inLayers(boxes, arrows) {
  return (width) => {
    const perRow = Math.max(2, Math.floor(width / 150));
    const drawn = arrows.filter((arrow) => !arrow.isMinor);
    const layers = layered(usersFirst(boxes, arrows), drawn, perRow);
    const pitch = Math.max(BOX_HEIGHT + 36, Math.min(110, (innerHeight - 190) / layers.length));
    const place = (layer, level) => {
      const slot = Math.min((width - GAP) / layer.length, 250);
      layer.forEach((box, at) => {
        const x = width / 2 + (at - (layer.length - 1) / 2) * slot;
        Object.assign(box, { x, y: level * pitch + BOX_HEIGHT / 2 + 2, width: Math.min(slot - GAP, 200) });
      });
    };
    layers.forEach(place);
    // Each box moves towards its neighbours, which undoes most crossings.
    for (let sweep = 0; sweep < 8; sweep++) {
      layers.forEach((layer, level) => {
        const pull = new Map(layer.map((box) => [box, centreOfNeighbours(box, drawn)]));
        place(
          layer.sort((a, b) => pull.get(a) - pull.get(b)),
          level,
        );
      });
    }
    for (const arrow of arrows) arrow.gaps = gapsFor(arrow, layers, boxes.indexOf(arrow.to));
    return (layers.length - 1) * pitch + BOX_HEIGHT + SAG + 4;
  };
}

// In each row that an arrow passes, the free place nearest to its line. Arrows to one box share a lane.
function gapsFor({ from, to }, layers, lane) {
  const passed = layers.filter(([{ y }]) => (y - from.y) * (y - to.y) < 0);
  if (to.y < from.y) passed.reverse();
  return passed.map((layer) => {
    const { y } = layer[0];
    const straight = from.x + ((to.x - from.x) * (y - from.y)) / (to.y - from.y);
    const inTheWay = layer.find((box) => Math.abs(box.x - straight) < (box.width + GAP) / 2);
    if (!inTheWay) return { x: straight, y };
    const side = Math.sign(straight - inTheWay.x || to.x - inTheWay.x) || 1;
    return { x: inTheWay.x + (side * (inTheWay.width + GAP)) / 2 + ((lane % 4) - 1.5) * 3.5, y };
  });
}

function centreOfNeighbours(box, arrows) {
  const others = arrows
    .filter((arrow) => touches(arrow, box))
    .map(({ from, to }) => (from === box ? to : from).x);
  return others.length ? sum(others) / others.length : box.x;
}

// Repeatedly takes the box that uses the others most and is used by them least.
function usersFirst(boxes, arrows) {
  const left = new Set(boxes);
  const order = [];
  while (left.size) {
    const open = arrows.filter((arrow) => left.has(arrow.from) && left.has(arrow.to));
    const weightAt = (box, end) =>
      sum(open.filter((arrow) => arrow[end] === box).map((arrow) => arrow.weight));
    const share = (box) => weightAt(box, "to") / (weightAt(box, "to") + weightAt(box, "from") + 1);
    const next = [...left].reduce((best, box) => (share(box) < share(best) ? box : best));
    order.push(next);
    left.delete(next);
  }
  return order;
}

// Fills the rows from the bottom up. Each takes the first boxes that point to none that is still waiting.
function layered(order, arrows, perRow) {
  const layers = [];
  let waiting = order.toReversed();
  while (waiting.length) {
    // A box waits while one that it points to does, unless that comes later in the order.
    const isFree = (box, at) =>
      !arrows.some((arrow) => arrow.from === box && waiting.slice(0, at).includes(arrow.to));
    const layer = waiting.filter(isFree).slice(0, perRow);
    waiting = waiting.filter((box) => !layer.includes(box));
    layers.unshift(layer);
  }
  return layers;
}

// Down the left and up the right.
function inRing(boxes) {
  const PITCH = 84;
  return (width) => {
    const down = Math.max(2, Math.ceil(boxes.length / 2));
    const boxWidth = Math.min(200, width * 0.42);
    boxes.forEach((box, at) => {
      const side = boxes.length === 2 ? 0 : at < down ? -1 : 1;
      const level = at < down ? at : 2 * down - 1 - at;
      Object.assign(box, {
        x: width / 2 + side * (boxWidth / 2 + 20),
        y: level * PITCH + BOX_HEIGHT / 2 + 2,
        width: boxWidth,
      });
    });
    return (down - 1) * PITCH + BOX_HEIGHT + SAG + 4;
  };
}
