// The controls, the lists and the selected query. Text from the data only ever becomes text nodes.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const everyQuery = [...data.counts.keys()];
data.reduced ??= everyQuery.map(() => 1);
const controls = byId("controls").elements;
const membersOf = (query) => data.members.slice(data.starts[query], data.starts[query + 1]);
const literalsOf = (query) => membersOf(query).map((member) => data.literals[member]);
const chosenClass = () => data.classes[controls.class.selectedIndex - 1];
const lists = {
  queries: new List(byId("queries"), rowOf, choose, (query) => (select(query), save())),
  general: new List(byId("general"), rowOf, choose),
  specific: new List(byId("specific"), rowOf, choose),
};
let selected, ordered, keyDown, isKeyHeld;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function textOf(query) {
  const texts = literalsOf(query).map(({ text }, n, all) => (n + 1 === all.length || text.endsWith(" :-") ? text : `${text},`));
  return texts.flatMap((text) => [element("span", "literal", text), " "]);
}

// The lists

function scorer() {
  const [{ score }, classes] = [MEASURES[controls.sort.value], chosenClass() ? [chosenClass()] : data.classes];
  return (query) => score(query, classes);
}

function ranked(queries) {
  const scores = queries.map(scorer());
  return [...queries.keys()].sort((a, b) => scores[b] - scores[a] || queries[a] - queries[b]).map((at) => queries[at]);
}

function showOrder() {
  const [own, listsAll] = [chosenClass(), !controls.reduced.checked];
  ordered = ranked(everyQuery.filter((query) => (listsAll || data.reduced[query]) && (!own || wracc(query, own) > 0)));
  byId("means").textContent = `${controls.sort.value}: ${MEASURES[controls.sort.value].means}`;
  showFound();
}

function showFound() {
  const found = search(ordered, controls.search.value);
  byId("found").textContent = `${number(found.length)} of ${number(everyQuery.length)}`;
  lists.queries.fill(found, found.indexOf(selected));
}

function rowOf(query) {
  const [sort, count] = [controls.sort.value, data.counts[query]];
  const facts = [
    `${number(count)} ${count === 1 ? "key" : "keys"}`,
    leaning(query, chosenClass(), sort),
    MEASURES[sort].digits && `${sort}\u00a0${scorer()(query).toFixed(MEASURES[sort].digits)}`,
    data.tags?.[query],
  ];
  const figures = element("p", "figures", facts.filter(Boolean).join(" · "));
  const row = element("div", data.reduced[query] ? "row" : "row redundant", element("code", "", ...textOf(query)), figures);
  row.dataset.query = query;
  return row;
}

// The selected query

function select(query) {
  selected = query;
  byId("note").textContent = "";
  byId("details").hidden = query === undefined;
  if (query === undefined) return;
  const [count, leans] = [data.counts[query], leaning(query, chosenClass(), controls.sort.value)];
  byId("query").replaceChildren(...textOf(query));
  const covers = `Covers ${number(count)} of ${number(data.keys)} keys (${percent(count, data.keys)})`;
  byId("covers").textContent = leans ? `${covers}, and ${leans}.` : `${covers}.`;
  byId("remark").textContent = data.reduced[query] ? data.remarks?.[query] : "Not reduced: a query with fewer variables says the same.";
  byId("counts").replaceChildren(...data.classes.map((own) => classRow(own, own.counts[query], count)));
  byId("keys").replaceChildren(...(data.covered?.[query] ?? []).map((key) => element("li", "", data.keyTexts[key])));
  drawQuery(byId("graph"), literalsOf(query));
  if (!data.general) return;
  showNeighbours("general", data.general, data.specific);
  showNeighbours("specific", data.specific, data.general);
}

function classRow({ name, keys }, hits, count) {
  const cell = (part, whole) => element("td", "", percent(part, whole), " ", element("span", "", `(${number(part)} of ${number(whole)})`));
  const isFavoured = hits * data.keys > count * keys;
  return element("tr", isFavoured ? "favoured" : "", element("th", "", name), cell(hits, count), cell(keys, data.keys));
}

function showNeighbours(id, ends, starts) {
  const queries = [];
  for (let edge = -1; (edge = starts.indexOf(selected, edge + 1)) >= 0; ) queries.push(ends[edge]);
  byId(`${id}-count`).textContent = number(queries.length);
  lists[id].fill(ranked(queries).sort((a, b) => data.reduced[b] - data.reduced[a]));
}

/** A step that the Back button takes back. */
function choose(query) {
  select(query);
  lists.queries.point(lists.queries.queries.indexOf(query));
  save("pushState");
  byId("query").scrollIntoView({ block: "nearest" });
}

// The address holds the selection and the controls, so that Back, reloading and bookmarks work.

/** Browsers limit how often the address may change, so it waits for a held key to be let go. */
function save(how = "replaceState") {
  const { search, sort, class: own, reduced } = controls;
  const state = new URLSearchParams({ search: search.value, sort: sort.value, class: own.value, reduced: reduced.checked });
  const address = `#q${selected ?? ""}&${state}`;
  if (!isKeyHeld && address !== location.hash) history[how](null, "", address);
}

function restore() {
  const state = new URLSearchParams(location.hash);
  controls.search.value = state.get("search");
  controls.reduced.checked = (state.get("reduced") ?? `${data.reducedOnly}`) === "true";
  for (const menu of [controls.sort, controls.class]) {
    menu.selectedIndex = Math.max(0, [...menu.options].findIndex(({ value }) => value === state.get(menu.id)));
  }
  showOrder();
  const asked = location.hash.match(/^#q([^&]+)/)?.[1];
  select(asked ? everyQuery[asked.match(/^\d+$/)?.[0]] : lists.queries.queries[0]);
  lists.queries.point(lists.queries.queries.indexOf(selected));
  if (asked && selected === undefined) byId("note").textContent = `This page has no query ${asked}. Choose one from the list.`;
}

// The picture

function openOverview() {
  const overview = byId("overview");
  const boxes = [...overview.querySelectorAll("[data-query]")];
  const focus = (box) => {
    for (const other of boxes) other.tabIndex = other === box ? 0 : -1;
    box?.focus();
    box?.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
  overview.onclick = ({ target }) => {
    const box = target.closest("[data-query]");
    if (box) overview.close(), choose(Number(box.dataset.query));
  };
  overview.onkeydown = (event) => {
    if (!boxes.includes(event.target)) return;
    const key = { ArrowRight: "ArrowDown", ArrowLeft: "ArrowUp" }[event.key] ?? event.key;
    const at = placeAfter({ key }, boxes.indexOf(event.target), boxes.length);
    if (at === undefined && key !== "Enter") return;
    event.preventDefault();
    at === undefined ? overview.onclick(event) : focus(boxes[at]);
  };
  overview.showModal();
  for (const box of boxes) box.role = "button";
  focus(boxes.find((box) => Number(box.dataset.query) === selected) ?? boxes[0]);
}

function start() {
  const parts = { lattice: data.general, classes: data.classes.length > 1, keys: data.covered };
  for (const part of document.querySelectorAll("[data-needs]")) part.hidden = !parts[part.dataset.needs];
  controls.sort.append(...data.measures.map((name) => new Option(name)));
  controls.class.append(...data.classes.map(({ name }) => new Option(name, name)));
  byId("controls").onsubmit = (event) => event.preventDefault();
  controls.search.oninput = () => (showFound(), save());
  for (const control of [controls.sort, controls.class, controls.reduced]) {
    control.onchange = () => (showOrder(), select(selected), save());
  }
  byId("open-overview").onclick = openOverview;
  // Not every keyboard marks its repeats.
  addEventListener("keydown", ({ key, repeat }) => ((isKeyHeld = repeat || key === keyDown), (keyDown = key)), true);
  onkeyup = onblur = () => {
    keyDown = undefined;
    if (isKeyHeld) (isKeyHeld = false), save();
  };
  onresize = () => {
    lists.queries.measure();
    if (selected !== undefined) select(selected);
  };
  onhashchange = restore;
  restore();
}

start();
