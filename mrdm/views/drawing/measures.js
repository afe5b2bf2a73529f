// What the counts say of a query. The measures are those of `mrdm show`, where the class that is
// chosen in the filter plays the part of `--target`.

const number = (value) => value.toLocaleString("en");
const percent = (part, whole) => `${((100 * part) / (whole || 1)).toFixed(1)}%`;

/** The keys of a class that a query covers beyond those that chance would give it, as a share of all. */
const wracc = (query, own) => (own.counts[query] * data.keys - data.counts[query] * own.keys) / data.keys ** 2;
const lift = (query, own) => (own.counts[query] * data.keys) / (data.counts[query] * own.keys);

function chi2(query, classes) {
  const terms = classes.map((own) => (wracc(query, own) * data.keys ** 2) ** 2 / own.keys);
  if (classes.length === 1) terms.push((terms[0] * classes[0].keys) / (data.keys - classes[0].keys));
  return terms.reduce((a, b) => a + b) / (data.counts[query] * (data.keys - data.counts[query]) || 1);
}

const bestClass = (query, classes, measure) => classes.reduce((a, b) => (measure(query, b) > measure(query, a) ? b : a));
const ofBestClass = (measure) => (query, classes) => measure(query, bestClass(query, classes, measure));

const MEASURES = {
  rank: { score: (query) => -query, means: "the order in which they were chosen." },
  count: { score: (query) => data.counts[query], means: "the number of keys that a query covers." },
  size: { score: (query) => data.starts[query + 1] - data.starts[query], means: "the number of literals shown." },
  wracc: { score: ofBestClass(wracc), digits: 3, means: "rate less base rate, times the share of keys covered. It prefers large groups." },
  chi2: { score: chi2, digits: 1, means: "how far the classes are from their base rates. It is not corrected for the search." },
  lift: { score: ofBestClass(lift), digits: 2, means: "rate divided by base rate. It prefers pure groups, however small." },
};

/** The class that a query favours, which is `chosen` if that is one of them, and by how much. */
function leaning(query, chosen, sort) {
  const favoured = data.classes.filter((own) => wracc(query, own) > 0);
  if (!favoured.length) return data.classes.length > 1 ? "favours no class" : "";
  const own = favoured.includes(chosen) ? chosen : bestClass(query, favoured, sort === "lift" ? lift : wracc);
  const rate = percent(own.counts[query], data.counts[query]);
  return `favours ${own.name}: ${rate}, base rate ${percent(own.keys, data.keys)}`;
}
