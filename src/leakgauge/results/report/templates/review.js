"use strict";

const PAGE_SIZE = 25;
const byId = (id) => document.getElementById(id);
const cards = JSON.parse(byId("cards").textContent);
const stateTitles = new Map([...byId("state").options].map((option) => [option.value, option.text]));
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
let matching = cards;
let first = 0;

// Strings reach the page only through `append`, which never reads them as markup.
function element(tag, className, children) {
  const node = document.createElement(tag);
  node.className = className;
  for (const child of [children].flat()) if (child) node.append(child);
  return node;
}

function piece([text, kind, label]) {
  if (!kind) return text;
  const mark = element("mark", kind, text);
  if (label) mark.dataset.label = label;
  return mark;
}

function heading(card) {
  const title = (state) => (state === "leaks" ? counted(card.leak_count, "leak") : stateTitles.get(state));
  return element("h2", "", [
    element("bdi", "", card.id),
    element("span", "muted", `row ${card.row} · ${card.column}`),
    ...card.states.map((state) => element("span", `badge ${state}`, title(state))),
  ]);
}

function pane(title, content) {
  const text = element("div", "text", content);
  text.dir = "auto";
  return element("div", "", [element("h3", "", title), text]);
}

function reasons(card) {
  const unlisted = card.leak_count - card.leaks.length;
  const items = [
    card.error && element("li", "error", card.error),
    ...card.leaks.map(([value, label, why]) => element("li", "", [piece([value, "leak", label]), " ", why])),
    unlisted && element("li", "muted", `${counted(unlisted, "more leak")} in records.jsonl`),
    ...card.doubts.map(([value, problem, why]) => element("li", "", [piece([value, "entity", problem]), " ", why])),
    card.repairs && element("li", "muted", `The anonymized text includes ${counted(card.repairs, "repair")}.`),
  ].filter(Boolean);
  return items.length && element("ul", "reasons", items);
}

function article(card) {
  const output = card.anonymized ?? piece(["No output", "gap"]);
  const title = card.states.includes("withheld") ? "Withheld" : "Anonymized";
  const texts = element("div", "texts", [pane("Original", card.pieces.map(piece)), pane(title, output)]);
  return element("article", "", [heading(card), texts, reasons(card)]);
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
}

function searchable(card) {
  return (card.searchable ??= `${card.id}\n${card.pieces.map(([text]) => text).join("")}`.toLowerCase());
}

function filter() {
  const state = byId("state").value;
  const { field, label } = byId("label").selectedOptions[0].dataset;
  const words = byId("search").value.trim().toLowerCase();
  matching = cards.filter(
    (card) =>
      (!state || card.states.includes(state)) &&
      (!field || card[field].includes(label)) &&
      (!words || searchable(card).includes(words)),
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
byId("previous").addEventListener("click", () => show(first - PAGE_SIZE));
byId("next").addEventListener("click", () => show(first + PAGE_SIZE));
show(0);
