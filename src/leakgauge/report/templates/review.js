const PAGE_SIZE = 25;
const ROWS_OF_A_SHORT_RECORD = 6;
const MOST_OPEN_ROWS = 200;
const SNIPPETS_AT_FIRST = 10;
// Unicode gives these letters no base letter and accent to take apart.
const PLAIN_LETTERS = { ı: "i", ß: "ss", ø: "o", ł: "l", đ: "d", æ: "ae", œ: "oe", ς: "σ", "’": "'" };
const SPECIAL_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");
const cards = JSON.parse(byId("cards").textContent);
const stateTitles = new Map([...byId("state").options].map((option) => [option.value, option.text]));
let matching = cards;
let first = 0;
let sought = "";

function fold(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(/[\p{M}\p{Cf}]/gu, "");
  return bare.replace(/\s/g, " ").replace(SPECIAL_LETTER, (letter) => PLAIN_LETTERS[letter]);
}

// For the original and for the output: the folded text, and where each row starts in it.
function searchable(card) {
  return (card.searchable ??= [0, 1].map((side) => {
    const rows = card.rows.map((row) => fold(row[side].map(([text]) => text).join("")));
    const starts = [0];
    for (const row of rows) starts.push(starts.at(-1) + row.length);
    return { text: rows.join(""), starts };
  }));
}

// Offsets from the row's start. A hit may begin in the row before, or end in the next.
function hitsIn(card, row, side) {
  if (!sought) return [];
  const { text, starts } = searchable(card)[side];
  const from = Math.max(starts[row] - sought.length + 1, 0);
  const stretch = text.slice(from, starts[row + 1] + sought.length - 1);
  const hits = [];
  for (let at = stretch.indexOf(sought); at >= 0; at = stretch.indexOf(sought, at + sought.length)) {
    hits.push(from + at - starts[row]);
  }
  return hits;
}

function withHits(pieces, hits) {
  if (!hits.length) return pieces.map(piece);
  let offset = 0;
  return pieces.map(([text, kind, label]) => {
    const runs = [];
    for (const character of text) {
      const length = fold(character).length;
      const isHit = hits.some((start) => start < offset + length && offset < start + sought.length + !length);
      if (runs.at(-1)?.isHit === isHit) runs.at(-1).text += character;
      else runs.push({ isHit, text: character });
      offset += length;
    }
    return piece([runs.map((run) => (run.isHit ? element("span", "hit", run.text) : run.text)), kind, label]);
  });
}

function row(card, index) {
  const sides = card.rows[index].map((pieces, side) => withHits(pieces, hitsIn(card, index, side)));
  const node = element("div", "row", sides.map((nodes) => textOf(nodes, card.direction)));
  node.dataset.row = index;
  return node;
}

function foldedRows(card, start, end) {
  const node = button("folded", `Show ${counted(end - start, "more passage")}`, () => {
    const stop = Math.min(end, start + MOST_OPEN_ROWS);
    const opened = Array.from({ length: stop - start }, (_, index) => row(card, start + index));
    node.replaceWith(...opened, ...(stop < end ? [foldedRows(card, stop, end)] : []));
  });
  return node;
}

// A long record shows its opening, its leaks and its hits.
function rows(card) {
  const all = [...card.rows.keys()];
  if (all.length <= ROWS_OF_A_SHORT_RECORD) return all.map((index) => row(card, index));
  const hit = all.filter((index) => hitsIn(card, index, 0).length || hitsIn(card, index, 1).length);
  const open = new Set([0, ...hit.slice(0, MOST_OPEN_ROWS), ...card.leaks.map((leak) => leak.place?.[0] ?? 0)]);
  const sorted = [...open].sort((one, other) => one - other);
  return sorted.flatMap((index, place) => {
    const next = sorted[place + 1] ?? all.length;
    return [row(card, index), next > index + 1 && foldedRows(card, index + 1, next)];
  });
}

function goTo(node) {
  document.querySelector(".current")?.classList.remove("current");
  node.classList.add("current");
  node.scrollIntoView({ block: "center" });
}

function snippet(card, { pieces, why, place }) {
  const text = textOf(pieces.map(piece), card.direction, "span");
  const follow = () => goTo(text.closest("article").querySelector(`[data-row="${place[0]}"] .text`).children[place[1]]);
  return element("li", "", [place ? button("snippet", text, follow) : text, " ", element("span", "muted", why)]);
}

function reasons(card) {
  const later = card.leaks.slice(SNIPPETS_AT_FIRST);
  const showLater = () => more.replaceWith(...later.map((leak) => snippet(card, leak)));
  const more = later.length && element("li", "", button("", `List ${counted(later.length, "more place")}`, showLater));
  const items = [
    card.error && element("li", "error", card.error),
    ...card.leaks.slice(0, SNIPPETS_AT_FIRST).map((leak) => snippet(card, leak)),
    more,
    card.unlisted && element("li", "muted", `${counted(card.unlisted, "more place")} in the text below`),
    ...card.objections.map(([value, problem, why]) => element("li", "", [piece([value, "entity", problem]), " ", why])),
    card.repairs && element("li", "muted", `The anonymized text includes ${counted(card.repairs, "repair")}.`),
  ].filter(Boolean);
  return items.length && element("ul", "reasons", items);
}

function heading(card) {
  const title = (state) => (state === "leaks" ? counted(card.leak_count, "leak") : stateTitles.get(state));
  return element("h2", "", [
    element("bdi", "", card.id),
    element("span", "muted", `row ${card.row} · ${card.column}`),
    ...card.states.map((state) => element("span", `badge ${state}`, title(state))),
  ]);
}

function article(card) {
  const titles = ["Original", card.states.includes("withheld") ? "Withheld" : "Anonymized"];
  const head = element("div", "row", titles.map((title) => element("h3", "", title)));
  return element("article", "", [heading(card), reasons(card), head, ...rows(card)]);
}

function nextHit() {
  const hits = [...document.querySelectorAll(".hit")];
  if (hits.length) goTo(hits[(hits.findIndex((hit) => hit.matches(".current")) + 1) % hits.length]);
}

function show(start) {
  first = start;
  const page = matching.slice(first, first + PAGE_SIZE);
  byId("records").replaceChildren(...page.map(article));
  byId("position").textContent = page.length
    ? `${first + 1} to ${first + page.length} of ${counted(matching.length, "record")}`
    : "No record matches";
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + PAGE_SIZE >= matching.length;
  scrollTo(0, 0);
  nextHit();
}

function filter() {
  const state = byId("state").value;
  const { field, label } = byId("label").selectedOptions[0].dataset;
  sought = fold(byId("search").value).trim();
  matching = cards.filter(
    (card) =>
      (!state || card.states.includes(state)) &&
      (!field || card[field].includes(label)) &&
      (!sought || fold(card.id).includes(sought) || searchable(card).some(({ text }) => text.includes(sought))),
  );
  show(0);
}

function offerLabels(field, verb) {
  const counts = new Map();
  for (const label of cards.flatMap((card) => card[field])) counts.set(label, (counts.get(label) ?? 0) + 1);
  for (const label of [...counts.keys()].sort()) {
    const option = new Option(`${verb} ${label} (${counts.get(label)})`, `${verb} ${label}`);
    Object.assign(option.dataset, { field, label });
    byId("label").append(option);
  }
}

offerLabels("leak_labels", "leaked");
offerLabels("entity_labels", "detected");
byId("filters").addEventListener("input", filter);
byId("search").addEventListener("keydown", (event) => event.key === "Enter" && nextHit());
byId("previous").addEventListener("click", () => show(first - PAGE_SIZE));
byId("next").addEventListener("click", () => show(first + PAGE_SIZE));
show(0);
