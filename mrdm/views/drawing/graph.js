// Draws one query. A variable is a node, and a literal is a label, an edge or, with three
// variables or more, a node of its own.

const CHARACTER = 7.3;
const LINE = 15;
const SMALLEST_SCALE = 11 / 12;
// A long label is broken after a space or an underscore where it has one, and never cut.
const LABEL_LINE = /.{1,20}$|.{0,19}[ _]|.{20}/gsu;

function drawQuery(svg, [key, ...body]) {
  // The key atom is left out where it would be a node that is joined to nothing and says nothing.
  const isUsed = body.some(({ variables }) => variables.some((variable) => key.variables.includes(variable)));
  const literals = (isUsed || !body.length ? [key, ...body] : body).filter(({ variables }) => variables.length);
  const { nodes, links } = graphOf(literals, key.variables);
  if (!nodes.length) return svg.replaceChildren(), fit(svg);
  for (const node of nodes) Object.assign(node, boxOf(node.lines, 14, 8));
  for (const link of links) Object.assign(link, boxOf(link.lines, 0, 0));
  const mean = (boxes, side) => boxes.reduce((sum, box) => sum + box[side], 0) / (boxes.length || 1);
  const most = (boxes, side) => Math.max(0, ...boxes.map((box) => box[side]));
  const stepX = most(nodes, "width") + mean(links, "width") + 28;
  const stepY = most(nodes, "height") + mean(links, "height") + 40;
  const points = place(nodes.length, links);
  const draw = (position) => {
    points.forEach((point, n) => Object.assign(nodes[n], position(point)));
    svg.replaceChildren(...links.map((link) => drawLink(link, nodes[link.from], nodes[link.to])), ...nodes.map(drawNode));
    return fit(svg);
  };
  const flat = ({ x, y }) => ({ x: x * stepX, y: y * stepY });
  const upright = ({ x, y }) => ({ x: y * stepX, y: x * stepY });
  if (!draw(flat)) draw(upright);
}

/** Fills the frame's width at a scale that reads well, and says whether it fits. If not, it scrolls. */
function fit(svg) {
  const { x, y, width, height } = svg.getBBox();
  const filling = (svg.parentElement.clientWidth - 1) / (width + 8);
  const scale = Math.min(1.15, Math.max(SMALLEST_SCALE, filling));
  svg.setAttribute("viewBox", [x - 4, y - 4, width + 8, height + 8].join(" "));
  svg.setAttribute("width", (width + 8) * scale);
  svg.setAttribute("height", (height + 8) * scale);
  return filling >= SMALLEST_SCALE;
}

function graphOf(literals, keyVariables) {
  const variables = [...new Set(literals.flatMap((literal) => literal.variables))];
  const nodes = variables.map((name) => ({ kind: keyVariables.includes(name) ? "key" : "variable", lines: [name] }));
  const links = new Map();
  const link = (tail, head, label) => {
    const [from, to] = tail < head ? [tail, head] : [head, tail];
    if (!links.has(`${from} ${to}`)) links.set(`${from} ${to}`, { from, to, heads: new Map() });
    const { heads } = links.get(`${from} ${to}`);
    heads.set(label, heads.has(label) && heads.get(label) !== head ? null : head);
  };
  for (const { label, variables: own } of literals) {
    const ends = own.map((variable) => variables.indexOf(variable));
    if (ends.length === 1) nodes[ends[0]].lines.push(label);
    else if (ends.length === 2) link(ends[0], ends[1], label);
    else {
      const relation = nodes.push({ kind: "relation", lines: [label] }) - 1;
      ends.forEach((end, position) => link(relation, end, `${position + 1}`));
    }
  }
  return { nodes, links: [...links.values()].map((each) => captioned(each, nodes)) };
}

/** An arrow cannot tell which way each literal runs where they differ, so the captions do. */
function captioned({ from, to, heads }, nodes) {
  const directions = new Set(heads.values());
  if (directions.size === 1) return { from, to, head: [...directions][0], lines: [...heads.keys()] };
  const caption = ([label, head]) => (head === null ? label : `${label} →${nodes[head].lines[0]}`);
  return { from, to, head: null, lines: [...heads].map(caption) };
}

function boxOf(full, padX, padY) {
  const lines = full.flatMap((line) => line.match(LABEL_LINE));
  const width = Math.max(2, ...lines.map((line) => line.length)) * CHARACTER + padX;
  return { lines, width, height: lines.length * LINE + padY };
}

function drawNode({ kind, lines, x, y, width, height }) {
  const box = shape("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: kind === "relation" ? 0 : 8 });
  const texts = drawLines(lines, x, y);
  if (kind !== "relation") texts[0].classList.add("name");
  return shape("g", { class: kind }, box, ...texts);
}

function drawLink({ from, head, lines, width, height }, a, b) {
  const [tail, tip] = head === from ? [border(b, a), border(a, b)] : [border(a, b), border(b, a)];
  const line = shape("line", { x1: tail.x, y1: tail.y, x2: tip.x, y2: tip.y });
  const degrees = (Math.atan2(tip.y - tail.y, tip.x - tail.x) * 180) / Math.PI;
  const transform = `translate(${tip.x} ${tip.y}) rotate(${degrees})`;
  const arrows = head === null ? [] : [shape("polygon", { points: "0,0 -9,4 -9,-4", transform })];
  const [x, y] = [(tail.x + tip.x) / 2, (tail.y + tip.y) / 2];
  const backing = shape("rect", { x: x - width / 2, y: y - height / 2, width, height });
  const label = shape("g", { class: "label" }, backing, ...drawLines(lines, x, y));
  return shape("g", { class: "link" }, line, label, ...arrows);
}

/** Where the line from the middle of `node` to `other` leaves the node's box. */
function border(node, other) {
  const [dx, dy] = [other.x - node.x, other.y - node.y];
  const share = Math.min(node.width / 2 / Math.abs(dx), node.height / 2 / Math.abs(dy), 1);
  return { x: node.x + dx * share, y: node.y + dy * share };
}

function drawLines(lines, x, y) {
  return lines.map((line, n) => shape("text", { x, y: y + (n - (lines.length - 1) / 2) * LINE }, line));
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}
