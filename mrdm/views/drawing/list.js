// A list of queries that holds only the rows in sight, and is one stop for the Tab key.

const SHORTEST_ROW = 48; // as in the style
const TALLEST_LIST = 8e6; // browsers refuse heights not far above this

/** The place that a key leads to from `at`, among `count`; undefined for any other key. */
function placeAfter({ key, altKey, metaKey }, at, count) {
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8, Home: -count, End: count }[key];
  if (step && count && !altKey && !metaKey) return Math.min(count - 1, Math.max(0, at + step));
}

class List {
  queries = [];
  at = -1;

  /** `choose` gets the query that is clicked or entered, and `pass` each that the arrows reach. */
  constructor(box, rowOf, choose, pass) {
    Object.assign(this, { box, rowOf, rows: element("div", "window") });
    Object.assign(box, { role: "listbox", tabIndex: 0 });
    box.append((this.whole = element("div", "whole", this.rows)));
    box.onscroll = () => this.draw();
    box.onclick = ({ target }) => target.closest(".row") && choose(Number(target.closest(".row").dataset.query));
    box.onkeydown = (event) => {
      if (event.key === "Enter" && this.at >= 0) return choose(this.queries[this.at]);
      const at = placeAfter(event, this.at, this.queries.length);
      if (at === undefined) return;
      event.preventDefault();
      this.point(at);
      pass?.(this.queries[at]);
    };
  }

  /** So many rows fill any list. */
  get reach() {
    return Math.ceil(innerHeight / SHORTEST_ROW);
  }

  fill(queries, at = -1) {
    Object.assign(this, { queries, at });
    this.box.scrollTop = 0;
    this.measure();
  }

  measure() {
    this.draw();
    const mean = this.rows.offsetHeight / (this.rows.childElementCount || 1);
    this.whole.style.height = `${Math.min(TALLEST_LIST, mean * this.queries.length)}px`;
    this.draw();
  }

  /** Rows differ in height, so a long list has no exact one. When it is scrolled by some share, the
   * point at that share of its rows is put at that share of the box, which is right at both ends. */
  draw() {
    const { box, rows, queries, reach } = this;
    const isLong = queries.length > reach;
    const share = isLong ? Math.min(1, Math.max(0, box.scrollTop / (box.scrollHeight - box.clientHeight || 1))) : 0;
    const point = share * queries.length;
    const first = Math.max(0, Math.floor(point - share * reach));
    rows.replaceChildren(...queries.slice(first, first + reach + 1).map((query, n) => this.row(query, first + n)));
    const anchor = Math.min(Math.floor(point), queries.length - 1);
    const row = rows.children[anchor - first];
    const above = isLong ? row.offsetTop + (point - anchor) * row.offsetHeight - share * box.clientHeight : box.scrollTop;
    rows.style.top = `${box.scrollTop - above}px`;
    box.setAttribute("aria-activedescendant", `${box.id}-${this.at}`);
  }

  row(query, at) {
    const place = { ariaPosInSet: at + 1, ariaSetSize: this.queries.length, ariaSelected: at === this.at };
    return Object.assign(this.rowOf(query), { id: `${this.box.id}-${at}`, role: "option", ...place });
  }

  /** Mark a row, or none with -1, and bring it into sight. */
  point(at) {
    const { box, queries } = this;
    this.at = at;
    const [row, frame] = [byId(`${box.id}-${at}`)?.getBoundingClientRect(), box.getBoundingClientRect()];
    const hidden = !row ? Infinity : Math.min(row.top - frame.top, Math.max(0, row.bottom - frame.bottom));
    if (at >= 0 && queries.length <= this.reach) box.scrollTop += hidden;
    else if (at >= 0 && hidden) box.scrollTop = (at / (queries.length - 1)) * (box.scrollHeight - box.clientHeight);
    this.draw();
  }
}
