const QUESTIONS = {
  measure: ["Measure", "Does any word that is not masked still identify someone?"],
  fix: ["Fix", "The likeliest leaks come first. This does not count toward the measurement."],
};
const percent = (share, round) => `${round(share * 1000) / 10}%`;
let mode = location.hash === "#fix" ? "fix" : "measure";
let passage = null;
let words = [];
let marks = [];
let anchor = 0;
let cursor = 0;
let busy = false;

async function ask(action, body) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" } };
  const response = await fetch(action, { ...options, body: JSON.stringify({ mode, ...body }) }).catch(() => {
    throw new Error("The command has stopped, so this was not saved. Start it again, and open its new address.");
  });
  if (!response.ok) throw new Error((await response.text()) || "This address is no longer valid.");
  return response.json();
}

function say(tone, content) {
  Object.assign(byId("message"), { className: `notice ${tone}`, hidden: !content }).replaceChildren(...[content ?? ""].flat());
}

// One request at a time, or a second Enter would pass a passage that nobody saw.
async function act(action, body) {
  busy = document.body.ariaBusy = true;
  try {
    show(await ask(action, body));
  } catch (error) {
    say("failed", error.message);
  }
  busy = document.body.ariaBusy = false;
}

function show(state) {
  ({ mode, passage } = state);
  history.replaceState(null, "", `#${mode}`);
  showFigures(state);
  const flagged = state.missed?.flatMap((value) => [piece([value, "flag"]), " "]) ?? [];
  if (flagged.length) say("caution", ["In the passage before, the judge had flagged ", ...flagged, "Press U to look again."]);
  else say("passed", state.message ?? (passage ? null : "No passage is left. Press F to finish."));
  byId("reading").hidden = !passage;
  if (!passage) return;
  [byId("mode").textContent, byId("question").textContent] = QUESTIONS[mode];
  byId("source").textContent = `Row ${passage.row} · ${passage.column}`;
  byId("shared").hidden = !passage.output;
  byId("output").replaceChildren(textOf((passage.output ?? []).map(piece), passage.direction));
  document.querySelector('[data-key="A"]').hidden = !passage.flags.length;
  words = passage.tokens.filter((token) => token.isWord);
  marks = state.marks ?? [];
  const flag = words.findIndex((word) => word.piece[1] === "flag" && !word.isContext);
  anchor = cursor = Math.max(flag, 0);
  draw();
  byId("passage").focus();
}

function showFigures({ estimate, gate, read, skipped, fixed, passages }) {
  const progress = [`${number(read)} of ${counted(passages, "passage")} read for the measurement.`];
  if (skipped) progress.push(`${number(skipped)} skipped, which widens the range.`);
  if (fixed) progress.push(`${number(fixed)} read to fix.`);
  if (gate?.passed === null) progress.push(`About ${number(gate.passages_needed - read)} more would settle the gate of ${gate.limit}.`);
  else if (gate) progress.push(`The gate of ${gate.limit} ${gate.passed ? "passes" : "fails"}.`);
  byId("progress").textContent = progress.join(" ");
  if (!estimate) return byId("estimate").replaceChildren("No measurement yet");
  const [fewest, most] = estimate.leaks_interval.map(number);
  const { interval } = estimate;
  const share = interval ? `, so ${percent(interval[0], Math.floor)} to ${percent(interval[1], Math.ceil)} is hidden` : "";
  const leaks = `${counted(estimate.leaks, "leak")} in the whole run`;
  const likely = estimate.leaks ? `About ${leaks} (${fewest} to ${most})` : `Up to ${most} leaks in the whole run`;
  byId("estimate").textContent = (fewest === most ? leaks : likely) + share;
}

const overlaps = (one, other) => one.start < other.end && other.start < one.end;

function selection() {
  const chosen = words.slice(Math.min(anchor, cursor), Math.max(anchor, cursor) + 1);
  return chosen.length ? { start: chosen[0].start, end: chosen.at(-1).end } : { start: 0, end: 0 };
}

function valueOf(place) {
  return passage.tokens.filter((token) => overlaps(token, place)).map((token) => token.piece[0]).join("");
}

function drawToken(token) {
  const mark = marks.find((one) => overlaps(one, token));
  const label = mark && token.end >= mark.end ? (mark.harmless ? "harmless" : mark.label) : "";
  token.node = piece(mark ? [token.piece[0], mark.harmless ? "harmless" : "leak", label] : token.piece);
  token.node.classList.toggle("context", token.isContext);
  token.node.classList.toggle("word", token.isWord);
  return token.node;
}

function draw() {
  const before = element("span", "context", passage.before.map(piece));
  byId("passage").replaceChildren(textOf([before, ...passage.tokens.map(drawToken)], passage.direction));
  document.querySelector('[data-key="Enter"]').lastChild.textContent = marks.length ? " Save, and next" : " Clean, and next";
  drawSelection();
  drawMarks();
}

function drawSelection() {
  const chosen = selection();
  for (const word of words) word.node.classList.toggle("selected", overlaps(word, chosen));
  byId("selected").textContent = valueOf(chosen);
}

function drawMarks() {
  const item = (mark) => {
    const others = mark.others ? counted(mark.others.count, "other place") : "other places";
    const reach = mark.everywhere ? `everywhere: ${others}, and in later runs` : `only here; E takes in ${others} and later runs`;
    return element("li", "", [
      piece([valueOf(mark), mark.harmless ? "harmless" : "leak"]),
      ` ${mark.harmless ? "stays readable" : "is masked"} ${mark.everywhere === undefined ? "" : reach}`,
      ...(mark.others?.examples ?? []).map((pieces) => textOf(pieces.map(piece), "auto")),
    ]);
  };
  byId("marks").replaceChildren(...marks.map(item));
}

function add(place, label, harmless) {
  if (place.start >= place.end || place.start >= passage.end) return say("caution", "Choose a word of the passage, not of the text around it.");
  const mark = { start: place.start, end: place.end, label, harmless };
  marks = [...marks.filter((one) => !overlaps(one, place)), mark];
  draw();
  const learn = (others) => {
    mark.others = others;
    mark.everywhere ??= others.everywhere;
    if (marks.includes(mark)) drawMarks();
  };
  ask("occurrences", { passage: passage.number, [harmless ? "harmless" : "leaks"]: [given(mark)] }).then(learn, () => {});
}

function markLeak(label) {
  const chosen = words.filter((word) => overlaps(word, selection()));
  if (chosen.every((word) => word.piece[1] === "entity")) say("caution", "This is masked already. H marks a mask that was not needed.");
  else add(selection(), label, false);
}

function move(to, extend) {
  cursor = Math.min(Math.max(to, 0), words.length - 1);
  if (!extend) anchor = cursor;
  drawSelection();
}

function nearestInLine(step) {
  const from = words[cursor].node.getBoundingClientRect();
  const boxes = words.map((word, index) => [word.node.getBoundingClientRect(), index]);
  const distance = ([box]) => Math.abs(box.bottom - from.bottom) * 20 + Math.abs(box.left - from.left);
  const beyond = boxes.filter(([box]) => (box.bottom - from.bottom) * step > 10);
  return beyond.sort((one, other) => distance(one) - distance(other))[0]?.[1] ?? cursor;
}

const given = ({ start, end, label, everywhere }) => ({ start, end, label, everywhere });
const forward = () => (passage.direction === "rtl" ? -1 : 1);

const ALWAYS = {
  U: () => act("undo"),
  M: () => act("next", { mode: mode === "fix" ? "measure" : "fix" }),
  F: () => act("finish"),
  W: () => act("apply"),
};
const WITH_A_PASSAGE = {
  ArrowRight: (extend) => move(cursor + forward(), extend),
  ArrowLeft: (extend) => move(cursor - forward(), extend),
  ArrowDown: (extend) => move(nearestInLine(1), extend),
  ArrowUp: (extend) => move(nearestInLine(-1), extend),
  Home: (extend) => move(0, extend),
  End: (extend) => move(words.findLastIndex((word) => !word.isContext), extend),
  L: () => markLeak(byId("label").value),
  H: () => add(selection(), "other", true),
  A: () => passage.flags.filter((flag) => !marks.some((one) => overlaps(one, flag))).forEach((flag) => add(flag, flag.label, false)),
  E() {
    const mark = marks.find((one) => overlaps(one, selection())) ?? marks.at(-1);
    if (mark) mark.everywhere = !(mark.everywhere ?? !mark.harmless);
    drawMarks();
  },
  Backspace() {
    marks = marks.filter((one) => !overlaps(one, selection()));
    draw();
  },
  S: () => act("skip", { passage: passage.number }),
  Enter() {
    const of = (harmless) => marks.filter((mark) => mark.harmless === harmless).map(given);
    act("decide", { passage: passage.number, leaks: of(false), harmless: of(true) });
  },
};

function press(key, extend) {
  const action = ALWAYS[key] ?? (passage && WITH_A_PASSAGE[key]);
  if (action && !busy) action(extend);
  return Boolean(action);
}

for (const node of document.querySelectorAll("[data-key]")) {
  const { key, label } = node.dataset;
  if (label) WITH_A_PASSAGE[key] = () => markLeak(label);
  node.addEventListener("click", () => {
    press(key);
    byId("passage").focus();
  });
}

document.addEventListener("keydown", (event) => {
  const inList = event.target.matches("select");
  if (inList && (event.key === "Enter" || event.key === "Escape")) {
    event.preventDefault();
    return byId("passage").focus();
  }
  const isForTheControl = inList || (event.key === "Enter" && event.target.matches("button, a"));
  const isHeld = event.repeat && !event.key.startsWith("Arrow");
  if (isForTheControl || isHeld || event.ctrlKey || event.metaKey || event.altKey) return;
  if (press(event.key.length === 1 ? event.key.toUpperCase() : event.key, event.shiftKey)) event.preventDefault();
});

for (const type of ["mousedown", "mouseover"]) {
  byId("passage").addEventListener(type, (event) => {
    const index = words.findIndex((word) => word.node === event.target);
    if (index >= 0 && event.buttons === 1) move(index, type === "mouseover" || event.shiftKey);
  });
}

act("next");
