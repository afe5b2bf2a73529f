// Search. The text is cut into tokens as the literals are, so quotes and spaces need not be exact.

const tokensOf = (text) => text.match(/'(?:\\.|''|[^'\\])*'|"(?:\\.|[^"\\])*"|[(),]|[^\s(),]+/g) ?? [];
const isVariable = (token) => /^[A-Z_]\w*$/.test(token);
const plain = (token) => token.replace(/^(['"])(.*?)\1?$/s, "$2").replace(/\\(.)|'(')/g, "$1$2").toLowerCase();
let tokenized, variablesInUse;

/** The queries that have every word and every literal of the text. */
function search(queries, text) {
  for (const term of termsOf(text)) {
    tokenized ??= data.literals.map(({ text }) => tokensOf(text));
    variablesInUse ??= new Set(data.literals.flatMap(({ variables }) => variables));
    const hits = term.length > 1 ? tokenized.map((tokens) => fits(term, tokens)) : wordHits(term[0]);
    queries = queries.filter((query) => membersOf(query).some((member) => hits[member]));
  }
  return queries;
}

/** A term is the tokens of a word or of a literal, which may be unfinished. */
function termsOf(text) {
  const terms = [];
  let depth = 0;
  for (const token of tokensOf(text.replace(/\.\s*$/, ""))) {
    if (depth || (token === "(" && terms.length)) {
      terms.at(-1).push(token);
      depth += (token === "(") - (token === ")");
    } else if (!/^([(),.]|:-)$/.test(token)) terms.push([token]);
  }
  return terms;
}

/** As a whole word if there is one, so that `c` does not find `cl`; else as the start of a word. */
function wordHits(word) {
  const start = String.raw`(?<![\p{L}\p{N}]|\d\.)` + plain(word).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const hitsOf = (pattern) => tokenized.map((tokens) => tokens.some((own) => !isVariable(own) && pattern.test(plain(own))));
  const whole = hitsOf(new RegExp(String.raw`${start}(?![\p{L}\p{N}]|\.\d)`, "u"));
  return whole.includes(true) ? whole : hitsOf(new RegExp(start, "u"));
}

/** `_` stands for anything, and so does a variable such as X that the queries never use. */
function fits(term, tokens) {
  return term.every((token, at) => {
    const own = tokens[at] ?? "";
    if (variablesInUse.has(token)) return own === token;
    if (/^(_\w*|[A-Z])$/.test(token)) return true;
    return !isVariable(own) && (at + 1 < term.length ? plain(own) === plain(token) : plain(own).startsWith(plain(token)));
  });
}
