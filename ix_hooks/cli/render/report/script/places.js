// A place is what the URL's fragment holds, such as { view: "map", file: "shop/cart.py" }.

const currentPlace = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

// The theme goes along from place to place.
function address(place) {
  const fields = Object.entries({ theme: currentPlace().theme, ...place }).filter(([, value]) => value);
  return `#${new URLSearchParams(fields)}`.replaceAll("%2F", "/");
}

function go(place) {
  location.hash = address(place);
}

// Lets a long path or name break after its parts.
function breakable(text) {
  return typeof text === "string"
    ? text.split(/(?<=\w\w[/._])(?=\w{4})/).map((part) => [part, el("wbr")])
    : text;
}

function link(place, ...children) {
  const element = el("a", children.map(breakable));
  element.href = address(place);
  return element;
}

const placeOfRegion = (region) => ({ view: "map", region: region.label });
const placeOf = (definition) => ({ view: "map", file: definition.path, key: definition.key });
const linkTo = (definition) => link(placeOf(definition), definition.name);
const titleOf = (definition) => (definition.key ? definition.name : baseName(definition.path));

// A link to a file, or its bare path if the graph does not hold it.
function fileLink(path, text = path) {
  return files.has(path) ? link({ view: "map", file: path }, text) : text;
}

const pathAndLine = (path, line) => el("code.quiet", breakable(`${path}:${line}`));
const site = (path, line) => el("code", fileLink(path, `${path}:${line}`));
