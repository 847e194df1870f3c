"use strict";

// What a person decides about suspects and copies. report.js follows this file, and gives it `results` and `make`.
const storageKey = `datavet decisions ${results.id}`;
const hasPicture = (item) => item.picture in results.thumbnails;
let hasUnsaved = false;

// A browser may refuse a page its storage. The decisions then last until the page is closed, which asks first.
function restoreDecisions() {
  try {
    return new Map(JSON.parse(localStorage.getItem(storageKey)));
  } catch {
    return new Map();
  }
}

const decisions = restoreDecisions();
const decisionOn = (fields) => decisions.get(JSON.stringify(fields));

function decide(fields, action, label) {
  if (action) decisions.set(JSON.stringify(fields), { action, ...fields, ...(label && { label }) });
  else decisions.delete(JSON.stringify(fields));
}

function storeAndShowDecisions() {
  try {
    localStorage.setItem(storageKey, JSON.stringify([...decisions]));
  } catch {
    hasUnsaved = true;
  }
  for (const element of document.querySelectorAll(".decidable")) element.showDecision();
  showDecisions();
}

// `choices` are the arguments of `decide`. What has been decided one by one stays.
function bulkButton(text, choices) {
  const onclick = () => {
    for (const choice of choices.filter(([fields]) => !decisionOn(fields))) decide(...choice);
    storeAndShowDecisions();
  };
  return make("button.bulk", { type: "button", onclick }, text);
}

function forgetDecisions() {
  if (!confirm(`Forget ${counted(decisions.size, "decision")}?`)) return;
  decisions.clear();
  storeAndShowDecisions();
}

function saveDecisions() {
  const file = {
    format_version: results.review.format_version,
    samples: results.samples,
    decisions: [...results.review.earlier, ...decisions.values()],
  };
  const href = URL.createObjectURL(new Blob([`${JSON.stringify(file, null, 1)}\n`], { type: "application/json" }));
  make("a", { href, download: "decisions.json" }).click();
  hasUnsaved = false;
}

function showDecisions() {
  const countOfAction = (action) => [...decisions.values()].filter((decision) => decision.action === action).length;
  const totals = ["keep", "drop", "relabel"].filter(countOfAction).map((action) => `${grouped(countOfAction(action))} to ${action}`);
  fill("decisions", decisions.size > 0 && [
    make("b", {}, totals.join(", ")),
    make("button", { type: "button", id: "save", onclick: saveDecisions }, "Save decisions.json"),
    make("span.faint", {}, "Then run ", code(`datavet fix ${results.path}${results.flags} --in-place --decisions decisions.json`)),
    make("button", { type: "button", id: "forget", onclick: forgetDecisions }, "Forget all"),
  ]);
}

// Makes `element` take the keys, and adds the buttons to it. `classes` are the labels that it can be given.
function decidable(element, fields, classes, suggested) {
  const choose = (action, label) => {
    const now = decisionOn(fields);
    // Choosing the same again takes the decision back.
    decide(fields, now?.action === action && now.label === label ? null : action, label);
    storeAndShowDecisions();
  };
  const button = (tone, text, action, label) => make(`button.${tone}`, { type: "button", name: action, onclick: () => choose(action, label) }, text);
  const buttons = [
    fields.about && button("good", "Keep", "keep"),
    button("error", "Drop", "drop"),
    suggested && button("note", `Relabel as ${suggested}`, "relabel", suggested),
  ].filter(Boolean);
  const others = classes.filter((name) => name !== fields.was);
  const menu = others.length > 0 && make("select", { ariaLabel: "Another label", onchange: () => choose(menu.value && "relabel", menu.value || undefined) },
    make("option", { value: "" }, "Relabel as…"));
  // A thousand classes in each of a thousand menus would slow the page, so a menu is filled when it is needed.
  const fillMenu = () => menu && menu.length === 1 && menu.append(...others.map((name) => make("option", { value: name }, name)));
  element.showDecision = () => {
    const now = decisionOn(fields);
    for (const one of buttons) one.classList.toggle("chosen", now?.action === one.name && (one.name !== "relabel" || now.label === suggested));
    if (now?.label) fillMenu();
    if (menu) menu.value = now?.label ?? "";
    element.dataset.decision = now?.action ?? "";
  };
  element.addEventListener("pointerenter", fillMenu);
  element.addEventListener("focusin", fillMenu);
  element.classList.add("decidable");
  element.tabIndex = 0;
  element.append(make("div.choices", {}, buttons, menu));
  element.showDecision();
  return element;
}

// A flawed image stays unless it is dropped, so there is nothing else to decide.
const droppable = (element, identity) => decidable(element, identity, []);

function moveFocus(from, step) {
  const all = () => [...document.querySelectorAll(".decidable")].filter((one) => !one.closest("details:not([open])"));
  const at = all().indexOf(from);
  // At the end of a list, its further items are put on the page first.
  const list = from.closest(".paged");
  if (step > 0 && [...list.querySelectorAll(".decidable")].at(-1) === from) list.nextElementSibling.click();
  const next = all()[at + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "center" });
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  if (event.key === "s" && decisions.size > 0) saveDecisions();
  const item = event.target.closest(".decidable");
  if (!item) return;
  const action = { k: "keep", d: "drop", r: "relabel" }[event.key];
  const button = action && item.querySelector(`button[name=${action}]`);
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (button) {
    button.click();
    moveFocus(item, 1);
  } else if (action || event.key === "o") {
    item.querySelector("select")?.focus();
  } else if (step) {
    moveFocus(item, step);
  } else {
    return;
  }
  event.preventDefault();
}

const fieldsOf = ({ suggested, identity, box, image }) => ({ about: suggested ? "label" : "outlier", ...identity, box, was: image.label });

function suspectCard(suspect) {
  const { image, box, suggested } = suspect;
  const neighbour = (other) => make("figure", { title: other.path }, frame(other), make("figcaption.faint", {}, other.label));
  const verdict = suggested
    ? ["Labelled ", make("b", {}, image.label), ", but looks like ", make("b", {}, suggested)]
    : ["Unlike the rest of ", image.label ? make("b", {}, image.label) : "the dataset"];
  const card = make("div.card.suspect", {}, frame(image),
    make("div", {}, make("div", {}, verdict, make("span.faint.score", {}, `score ${suspect.score.toFixed(2)}`)),
      make("div.place", {}, pathCode(image.path)),
      make("div.faint", {}, "The most similar:"), make("div.neighbours", {}, suspect.neighbours.map(neighbour))));
  if (!hasPicture(image)) return card;
  return decidable(card, fieldsOf(suspect), box ? results.review.box_classes : results.review.image_classes, suggested);
}

function keyHelp() {
  return make("p.faint", {}, "Click a name, or reach it with Tab, to use the keys: ", code("k"), " keeps, ", code("d"), " drops, ", code("r"), " relabels, ",
    code("o"), " chooses another label, the arrows move on, and ", code("s"), " saves.");
}

function showReview() {
  const { count, suspects } = results.review;
  const found = suspects.filter(({ image, suggested }) => matches(image.path, image.label, suggested));
  const suggestions = found.filter(({ image, suggested }) => suggested && hasPicture(image))
    .map((suspect) => [fieldsOf(suspect), "relabel", suspect.suggested]);
  fill("review", count > 0 && [
    make("h2", {}, "Review"),
    make("p.faint", {}, `The model found ${counted(count, "suspect")}. These are guesses, with the likeliest first.`,
      suspects.length < count && ` This page holds ${grouped(suspects.length)}. Apply your decisions and check again to see the next.`),
    keyHelp(),
    suggestions.length > 1 && make("div.choices", {},
      bulkButton(`Accept ${view.query ? "these" : "all"} ${grouped(suggestions.length)} suggestions`, suggestions)),
    paged(make("div.suspects", {}), found, suspectCard, 12),
  ]);
}

document.addEventListener("keydown", onKey);
addEventListener("beforeunload", (event) => hasUnsaved && decisions.size > 0 && event.preventDefault());
