// The list, the selected query and its neighbours. Text from the data only ever becomes text nodes.

const ROWS_AT_ONCE = 60;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const everyQuery = [...data.counts.keys()];
const number = (value) => value.toLocaleString("en");
const sortedBy = new Map();
let selected;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function literalsOf(query) {
  const members = data.members.slice(data.starts[query], data.starts[query + 1]);
  return [data.key, ...members.map((member) => data.literals[member])];
}

function textOf(query) {
  const literals = literalsOf(query);
  return literals.flatMap(({ text }, n) => [element("span", "literal", n + 1 < literals.length ? `${text},` : text), " "]);
}

// Searching and sorting

/** A word matches from its start, so that "male" does not find "female". */
function patternOf(term) {
  const start = /^[\p{L}\p{N}]/u.test(term) ? "(?<![\\p{L}\\p{N}])" : "";
  // In a piece of a literal, case tells the constant c from the variable C.
  return new RegExp(start + term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), /[(),]/.test(term) ? "u" : "iu");
}

function matching(queries, term) {
  const pattern = patternOf(term);
  if (pattern.test(data.key.text)) return queries;
  const hits = data.literals.map(({ text }) => pattern.test(text));
  return queries.filter((query) => {
    for (let at = data.starts[query]; at < data.starts[query + 1]; at++) if (hits[data.members[at]]) return true;
    return false;
  });
}

const ranking = () => data.rankings[byId("sort").selectedIndex];

function ranked(queries) {
  const { scores } = ranking();
  return [...queries].sort((a, b) => scores[b] - scores[a] || a - b);
}

function showList() {
  if (!sortedBy.has(ranking())) sortedBy.set(ranking(), ranked(everyQuery));
  const kept = sortedBy.get(ranking()).filter((query) => data.reduced[query] || !byId("reduced").checked);
  const terms = byId("search").value.replace(/\)[,.](?=\s|$)/g, ")").match(/\S+/g) ?? [];
  const found = terms.reduce(matching, kept);
  byId("found").value = `${number(found.length)} of ${number(everyQuery.length)}`;
  fill(byId("queries"), found, "No query matches.");
  return found;
}

// Lists of queries

/** Rows are made as the list is scrolled, so its length costs nothing. */
function fill(list, queries, whenEmpty) {
  const extend = () => {
    const made = list.childElementCount;
    list.append(...queries.slice(made, made + ROWS_AT_ONCE).map(rowOf));
  };
  list.replaceChildren(...(queries.length ? [] : [element("p", "empty", whenEmpty)]));
  list.scrollTop = 0;
  list.onscroll = () => list.scrollTop + 2 * list.clientHeight > list.scrollHeight && extend();
  extend();
}

function rowOf(query) {
  const figures = element("span", "figures", number(data.counts[query]));
  if (data.classes.length) {
    figures.append(element("small", "", data.classes.map(({ counts }) => number(counts[query])).join(" / ")));
    figures.title = data.classes.map(({ name, counts }) => `${name}: ${counts[query]}`).join("\n");
  }
  const { name, scores, shown } = ranking();
  if (shown) figures.append(element("small", "", `${name} ${scores[query].toFixed(3)}`));
  const row = element("a", data.reduced[query] ? "row" : "row redundant", element("code", "", ...textOf(query)), figures);
  row.href = `#q${query}`;
  row.dataset.query = query;
  mark(row);
  return row;
}

function mark(item) {
  item.ariaCurrent = Number(item.dataset.query) === selected ? "true" : null;
}

// The selected query

function select(query) {
  selected = query;
  document.querySelectorAll("[data-query]").forEach(mark);
  byId("query").replaceChildren(...textOf(query));
  byId("remark").textContent = data.reduced[query] ? "" : "Not reduced: a query with fewer variables says the same.";
  byId("counts").replaceChildren(
    countRow("All keys", data.counts[query], data.keys),
    ...data.classes.map(({ name, counts, keys }) => countRow(name, counts[query], keys)),
  );
  drawQuery(byId("graph"), drawnLiterals(query), data.variables, data.key.variables.length);
  showNeighbours("general", data.general.filter((_, edge) => data.specific[edge] === query));
  showNeighbours("specific", data.specific.filter((_, edge) => data.general[edge] === query));
}

/** The key atom is left out where it would be a node that is joined to nothing and says nothing. */
function drawnLiterals(query) {
  const [key, ...body] = literalsOf(query);
  const isUsed = body.some(({ variables }) => variables.some((variable) => key.variables.includes(variable)));
  return isUsed || !body.length ? [key, ...body] : body;
}

function countRow(name, count, keys) {
  const share = keys ? (100 * count) / keys : 0;
  const filled = element("div", "");
  filled.style.width = `${share}%`;
  const cells = [`${number(count)} of ${number(keys)}`, element("div", "bar", filled), `${share.toFixed(1)}%`];
  return element("tr", "", element("th", "", name), ...cells.map((cell) => element("td", "", cell)));
}

function showNeighbours(id, queries) {
  byId(`${id}-count`).textContent = number(queries.length);
  fill(byId(id), ranked(queries).sort((a, b) => data.reduced[b] - data.reduced[a]), "None in this result.");
}

/** The address holds the selection, so that Back, Forward and bookmarks work. */
function followAddress(otherwise) {
  const query = Number(location.hash.match(/^#q(\d+)$/)?.[1]);
  select(query < everyQuery.length ? query : otherwise);
}

function stepThroughList(event) {
  const next = { ArrowDown: event.target.nextElementSibling, ArrowUp: event.target.previousElementSibling }[event.key];
  if (!next?.matches(".row")) return;
  event.preventDefault();
  next.focus();
  location.replace(next.href);
}

function openOverview() {
  const overview = byId("overview");
  overview.showModal();
  const middle = overview.querySelector("[aria-current]") ?? overview.querySelector("[data-query]");
  middle?.scrollIntoView({ block: "center", inline: "center" });
}

function start() {
  byId("sort").append(...data.rankings.map(({ name }) => new Option(name)));
  byId("sort").value = data.defaultRanking;
  byId("reduced").checked = data.reducedOnly;
  byId("search").oninput = byId("reduced").onchange = showList;
  byId("sort").onchange = () => (showList(), select(selected));
  byId("queries").onkeydown = stepThroughList;
  byId("open-overview").onclick = openOverview;
  byId("overview").onclick = ({ target }) => {
    const query = target.closest("[data-query]")?.dataset.query;
    if (query === undefined) return;
    location.hash = `#q${query}`;
    byId("overview").close();
  };
  const [first] = showList();
  if (first === undefined) return;
  window.onhashchange = () => followAddress(first);
  window.onresize = () => fit(byId("graph"));
  followAddress(first);
}

start();
