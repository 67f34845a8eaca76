const QUESTIONS = {
  measure: "Does a readable word still identify someone? Mark it as a leak. Does a green mask hide something harmless? Mark it as needless.",
  fix: "Is the flagged place a leak? Y or N settles it, and the last one saves the passage.",
  unflagged: "Does a readable word still identify someone? Mark it as a leak.",
};
const keyOf = (name) => document.querySelector(`[data-key="${name}"]`);
let mode = location.hash === "#fix" ? "fix" : "measure";
let passage = null;
let words = [];
let marks = [];
let earlierMarks = [];
let canPlan = false;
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
async function exclusively(work) {
  busy = document.body.ariaBusy = true;
  await work().catch((error) => say("failed", error.message));
  busy = document.body.ariaBusy = false;
}

const act = (action, body) => exclusively(async () => show(await ask(action, body)));

function decision() {
  const of = (harmless) => marks.filter((mark) => mark.harmless === harmless).map(given);
  return { passage: passage.number, leaks: of(false), harmless: of(true) };
}

// The answer replaces the passage, so the marks on it are saved first.
function saveAndAct(action, body) {
  if (!marks.length) return act(action, body);
  exclusively(async () => {
    show(await ask("decide", decision()));
    const state = await ask(action, body);
    show({ ...state, message: `The passage was saved with your marks, and U brings it back. ${state.message ?? ""}` });
  });
}

function show(state) {
  ({ mode, passage } = state);
  history.replaceState(null, "", `#${mode}`);
  showFigures(state);
  const flagged = state.missed?.flatMap((value) => [" ", piece([value, "flag"])]) ?? [];
  if (flagged.length) say("caution", ["In the passage before, the judge had flagged", ...flagged, ". Press U to look again."]);
  else say("neutral", state.message ?? (passage || state.result ? null : "No passage is left. Press F to finish."));
  marks = state.marks ?? [];
  earlierMarks = [];
  byId("reading").hidden = !passage;
  if (!passage) return;
  const hasFlags = passage.flags.length > 0;
  byId("mode").textContent = mode === "fix" ? "Fix" : "Measure";
  byId("question").textContent = QUESTIONS[mode === "fix" && !hasFlags ? "unflagged" : mode];
  const name = passage.id === String(passage.row) ? [] : [element("bdi", "", passage.id), " · "];
  byId("source").replaceChildren(...name, `Row ${passage.row} · ${passage.column}`);
  byId("shared").hidden = !passage.output;
  byId("corrected").hidden = !(mode === "measure" && passage.isCorrected);
  byId("output").replaceChildren(textOf((passage.output ?? []).map(piece), passage.direction));
  keyOf("A").hidden = byId("settle").hidden = !hasFlags;
  words = passage.tokens.filter((token) => token.isWord);
  keyOf("Space").disabled = !words.some(isMask);
  anchor = cursor = Math.max(words.findIndex((word) => overlaps(word, openFlags()[0] ?? {})), 0);
  draw();
  byId("passage").focus({ preventScroll: true });
  scrollTo(0, 0);
  revealCursor();
}

const revealCursor = () => words[cursor]?.node.scrollIntoView({ block: "nearest" });

// No figure is shown before the planned size, since stopping at a good one would flatter the run.
function showFigures({ result, plan, planned, time_left, read, skipped, fixed, unwritten }) {
  let headline = `${number(read)} of ${counted(planned, "passage")} read, about ${time_left} left`;
  let details = plan ? [plan, "The result comes at the end. You can stop at any time, and go on later."] : [];
  if (mode === "fix") [headline, details] = ["The likeliest leaks come first", ["Fixing does not count toward the measurement."]];
  if (result) [headline, details] = [result.standing?.sentence ?? "The planned sample is read.", result.details];
  byId("figures").className = result?.standing?.tone ?? "";
  byId("headline").textContent = headline;
  byId("details").replaceChildren(...details.map((sentence) => element("p", "", sentence)));
  Object.assign(byId("bar"), { max: planned, value: read, hidden: mode === "fix" || Boolean(result) });
  const progress = [];
  if (skipped) progress.push(`${number(skipped)} skipped, which widens the range.`);
  if (fixed) progress.push(`${counted(fixed, "passage")} read to fix.`);
  if (unwritten) progress.push(`The anonymized file lacks ${counted(unwritten, "correction")} until you press W.`);
  byId("progress").textContent = progress.join(" ");
  canPlan = Boolean(result?.next);
  byId("more").hidden = !canPlan;
  keyOf("P").lastChild.textContent = ` ${result?.next ?? ""}`;
  keyOf("M").lastChild.textContent = mode === "fix" ? " Go to Measure" : " Go to Fix";
}

const isMask = (word) => word.piece[1] === "entity" && !word.isContext;
const openFlags = () => passage.flags.filter((flag) => !marks.some((one) => overlaps(one, flag)));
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
  const unmarked = mode === "measure" && words.some(isMask) ? "No leak, every mask needed" : "Clean, and next";
  keyOf("Enter").lastChild.textContent = ` ${marks.length ? "Save, and next" : unmarked}`;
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
      ` ${mark.harmless ? "will be readable" : "will be masked"} ${mark.everywhere === undefined ? "" : reach}`,
      ...(mark.others?.examples ?? []).map((pieces) => textOf(pieces.map(piece), "auto")),
    ]);
  };
  byId("marks").replaceChildren(...marks.map(item));
}

function setMarks(changed) {
  earlierMarks.push(marks);
  marks = changed;
  draw();
}

function add(place, label, harmless) {
  if (place.start >= place.end || place.start >= passage.end) return say("caution", "Choose a word of the passage, not of the text around it.");
  const mark = { start: place.start, end: place.end, label, harmless };
  setMarks([...marks.filter((one) => !overlaps(one, place)), mark]);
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

function markHarmless() {
  const isJudged = (word) => word.piece[1] && overlaps(word, selection());
  if (words.some(isJudged)) add(selection(), "other", true);
  else say("caution", "This is not masked. Space goes to the next mask.");
}

function settleFlag(harmless) {
  const flag = passage.flags.find((one) => overlaps(one, selection())) ?? openFlags()[0];
  if (!flag) return;
  add(flag, harmless ? "other" : flag.label, harmless);
  const [next] = openFlags();
  if (next) move(words.findIndex((word) => overlaps(word, next)));
  else act("decide", decision());
}

function stepToMask(backwards) {
  const masks = [...words.keys()].filter((index) => isMask(words[index]));
  const next = backwards ? masks.findLast((index) => index < cursor) : masks.find((index) => index > cursor);
  move(next ?? masks.at(backwards ? -1 : 0) ?? cursor);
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
  U() {
    if (!earlierMarks.length) return act("undo");
    marks = earlierMarks.pop();
    draw();
  },
  M: () => saveAndAct("next", { mode: mode === "fix" ? "measure" : "fix" }),
  F: () => saveAndAct("finish"),
  W: () => saveAndAct("apply"),
  P: () => canPlan && act("plan"),
};
const WITH_A_PASSAGE = {
  ArrowRight: (extend) => move(cursor + forward(), extend),
  ArrowLeft: (extend) => move(cursor - forward(), extend),
  ArrowDown: (extend) => move(nearestInLine(1), extend),
  ArrowUp: (extend) => move(nearestInLine(-1), extend),
  Home: (extend) => move(0, extend),
  End: (extend) => move(words.findLastIndex((word) => !word.isContext), extend),
  L: () => markLeak(byId("label").value),
  "+": () => move(cursor + 1, true),
  Space: stepToMask,
  H: markHarmless,
  Y: () => settleFlag(false),
  N: () => settleFlag(true),
  A: () => openFlags().forEach((flag) => add(flag, flag.label, false)),
  E() {
    const mark = marks.find((one) => overlaps(one, selection())) ?? marks.at(-1);
    if (mark) mark.everywhere = !(mark.everywhere ?? !mark.harmless);
    drawMarks();
  },
  Backspace: () => setMarks(marks.filter((one) => !overlaps(one, selection()))),
  S() {
    if (marks.length) say("caution", "Skipping would lose your marks. Enter saves them, and Backspace removes one.");
    else act("skip", { passage: passage.number });
  },
  Enter: () => act("decide", decision()),
};

function press(key, extend) {
  const action = ALWAYS[key] ?? (passage && WITH_A_PASSAGE[key]);
  if (action && !busy) action(extend);
  if (passage) revealCursor();
  return Boolean(action);
}

for (const node of document.querySelectorAll("[data-key]")) {
  const { key, label } = node.dataset;
  if (label) WITH_A_PASSAGE[key] = () => markLeak(label);
  node.addEventListener("click", () => {
    press(key);
    byId("passage").focus({ preventScroll: true });
  });
}

document.addEventListener("keydown", (event) => {
  const inList = event.target.matches("select");
  if (inList && (event.key === "Enter" || event.key === "Escape")) {
    event.preventDefault();
    return byId("passage").focus();
  }
  const key = event.key === " " ? "Space" : event.key;
  const isForTheControl = inList || (["Enter", "Space"].includes(key) && event.target.matches("button, a"));
  const isHeld = event.repeat && !event.key.startsWith("Arrow");
  if (isForTheControl || isHeld || event.ctrlKey || event.metaKey || event.altKey) return;
  if (press(key.length === 1 ? key.toUpperCase() : key, event.shiftKey)) event.preventDefault();
});

for (const type of ["mousedown", "mouseover"]) {
  byId("passage").addEventListener(type, (event) => {
    const index = words.findIndex((word) => word.node === event.target);
    if (index >= 0 && event.buttons === 1) move(index, type === "mouseover" || event.shiftKey);
  });
}

window.addEventListener("beforeunload", (event) => {
  if (marks.length) event.preventDefault();
});

act("next");
