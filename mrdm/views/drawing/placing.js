// Places the few nodes of one query's graph, by stress majorization (Gansner, Koren and North, 2004).

const STARTS = 12;
const STEPS = 80;

/** A point for each node, with linked nodes about 1 apart and the long side lying flat. */
function place(size, links) {
  const wanted = pathLengths(size, links);
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const tries = Array.from({ length: STARTS }, () => {
    const points = wanted.map(() => ({ x: random(), y: random() }));
    let stress;
    for (let step = 0; step < STEPS; step++) stress = relax(points, wanted);
    return { points, stress };
  });
  return laidFlat(tries.reduce((a, b) => (b.stress < a.stress ? b : a)).points);
}

function pathLengths(size, links) {
  const nodes = [...Array(size).keys()];
  const lengths = nodes.map((a) => nodes.map((b) => (a === b ? 0 : Infinity)));
  for (const { from, to } of links) lengths[from][to] = lengths[to][from] = 1;
  for (const via of nodes)
    for (const row of lengths)
      for (const b of nodes) row[b] = Math.min(row[b], row[via] + lengths[via][b]);
  const reach = lengths.map((row) => Math.max(...row.filter(Number.isFinite)));
  const apart = (a, b) => 1 + (reach[a] + reach[b]) / 2;
  return nodes.map((a) => nodes.map((b) => (lengths[a][b] < Infinity ? lengths[a][b] : apart(a, b))));
}

/** Moves each point to where the others want it, and returns the stress that it met. */
function relax(points, wanted) {
  let stress = 0;
  points.forEach((point, a) => {
    let [x, y, total] = [0, 0, 0];
    points.forEach((other, b) => {
      if (a === b) return;
      const distance = Math.hypot(point.x - other.x, point.y - other.y) || 1e-9;
      const weight = wanted[a][b] ** -2;
      x += weight * (other.x + (wanted[a][b] * (point.x - other.x)) / distance);
      y += weight * (other.y + (wanted[a][b] * (point.y - other.y)) / distance);
      total += weight;
      stress += weight * (distance - wanted[a][b]) ** 2;
    });
    if (total) Object.assign(point, { x: x / total, y: y / total });
  });
  return stress;
}

/** Turns the main axis to the horizontal, with the first node on the left. */
function laidFlat(points) {
  const mean = (of) => points.reduce((sum, point) => sum + of(point), 0) / points.length;
  const [midX, midY] = [mean((p) => p.x), mean((p) => p.y)];
  const slant = mean((p) => 2 * (p.x - midX) * (p.y - midY));
  const angle = Math.atan2(slant, mean((p) => (p.x - midX) ** 2 - (p.y - midY) ** 2)) / 2;
  const turned = points.map(({ x, y }) => ({
    x: (x - midX) * Math.cos(angle) + (y - midY) * Math.sin(angle),
    y: (y - midY) * Math.cos(angle) - (x - midX) * Math.sin(angle),
  }));
  return turned[0].x > 0 ? turned.map(({ x, y }) => ({ x: -x, y })) : turned;
}
