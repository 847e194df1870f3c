// The report of a check.
const severities = ["error", "warning", "note"];
const view = { query: "", hidden: new Set() };

const rulesOf = (severity) => results.rules.filter((rule) => rule.severity === severity);
const countOf = (severity) => sum(rulesOf(severity).map((rule) => rule.count));
const matches = (...texts) => texts.some((text) => text?.toLowerCase().includes(view.query));
const inThisPage = (advice) => advice.replaceAll("report.html", "this report");
const isTrace = results.layout === "trace";

function nextSteps() {
  const link = (rule) => make("a", { href: `#rule-${rule.id}` }, rule.id);
  const steps = rulesOf("error")
    .filter((rule) => rule.of_samples === 0 && rule.repaired < rule.count)
    .map((rule) => ["Fix ", link(rule), ". ", prose(inThisPage(rule.cure))]);
  if (results.damaged > 0) {
    steps.push([`Download the ${counted(results.damaged, "file")} in `, code("damaged.txt"), " again."]);
  }
  if (isTrace && results.quarantined > 0) {
    steps.push(["Fix the errors below, or leave out the indices in ", code("skip.jsonl"), "."]);
  } else if (results.command_to_fix) {
    steps.push(["Fix the errors below, or make a copy without them: ", code(results.command_to_fix)]);
  } else if (steps.length === 0 && countOf("error") > 0) {
    steps.push("Fix the errors below.");
  }
  if (results.review.count > 0) {
    steps.push(["Decide on the ", make("a", { href: "#review" }, counted(results.review.count, "suspect")), " that the model found."]);
  }
  if (results.group_count > 0) {
    const leaks = results.groups.some((group) => group.crosses_splits);
    steps.push([
      "Look at the ", make("a", { href: "#duplicates" }, `${counted(results.group_count, "group")} of duplicates`),
      leaks ? ": a copy in another split inflates your scores. " : ". ",
      code("fix --repair drop-duplicates"), " keeps one image of each group.",
    ]);
  }
  if (steps.length === 0 && countOf("warning") > 0) steps.push("Read the warnings below; some may matter to your loader.");
  if (results.passed && examples.length > 0) {
    steps.push(["Look over the ", make("a", { href: "#samples" }, "samples"), ", to see that they were read as you mean them."]);
  }
  if (steps.length === 0) steps.push("Nothing. The dataset is ready for training.");
  return steps.map((step) => make("li", {}, step));
}

function showVerdict() {
  document.title = `${results.passed ? "Passed" : "Failed"}: ${results.name} (datavet)`;
  fill("dataset", make("h1", {}, results.name),
    make("p.faint", {}, [...(isTrace ? [] : [`layout ${results.layout}`, `profile ${results.profile}`]), ...results.traits].join(" · ")));
  const portions = [
    ["good", "kept as they are", results.kept - results.repaired],
    ["warning", "repaired", results.repaired],
    ["error", "quarantined", results.quarantined],
  ].filter(([, , count]) => count > 0);
  const totals = severities.filter(countOf).map((severity) => counted(countOf(severity), severity));
  fill("verdict",
    make(`div.card.verdict.${results.passed ? "good" : "error"}`, {},
      make("div", {},
        make("div.outcome", {}, results.passed ? "Passed" : "Failed"),
        make("p", {}, `${counted(results.samples, "sample")}${results.pictures_only ? " (pictures only)" : ""}: ${totals.join(", ") || "no findings"}`),
        make("div.meter", {}, portions.map(([tone, , count]) => make(`div.${tone}`, { style: `flex: ${count}` }))),
        make("div.figures", {}, portions.map(([tone, label, count]) =>
          make(`div.faint.${tone}`, {}, make("b", {}, grouped(count)), label)))),
      make("div", {},
        make("h3", {}, "What to do"),
        make("ol", {}, nextSteps()),
        results.remarks.map((remark) => make("p.faint", {}, remark)))),
    results.sections.map(sectionCard));
}

function details(finding) {
  return [
    make("div", {}, finding.repaired && [tag("good", "repaired"), " "], finding.what),
    make("div.place", {}, pathCode(finding.place), pathCode(finding.path)),
    finding.caption && make("div.faint", {}, `“${finding.caption}”`),
    finding.hint && make("div.faint", {}, prose(inThisPage(finding.hint))),
    finding.command && make("div.place", {}, code(finding.command)),
  ].flat();
}

function conversationRow(finding) {
  return make("div.talk", {},
    make("div.pictures", {}, finding.pictures.map((picture) => frame({ picture }))),
    make("div", {}, details(finding), conversationOf(finding)));
}

function ruleCard(rule, position) {
  const found = matches(rule.id) ? rule.findings : rule.findings.filter((f) => matches(f.place, f.path, f.what, f.caption));
  if (view.hidden.has(rule.severity) || (view.query && found.length === 0)) return null;
  const figure = (finding) => make("figure", {}, frame(finding), make("figcaption", {}, details(finding)));
  const tile = (finding) => (finding.identity ? droppable(figure(finding), finding.identity) : figure(finding));
  const drops = found.filter((finding) => hasPicture(finding) && finding.identity).map((finding) => [finding.identity, "drop"]);
  const isInReview = rule.is_guess && results.review.count > 0;
  const open = Boolean(view.query) || rule.severity !== "note" || position === 0;
  return make(rule.count <= 2 || isInReview ? "details.card.brief" : "details.card", { id: `rule-${rule.id}`, open },
    make("summary", {}, tag(rule.severity, rule.severity), code(rule.id),
      make("span.faint", {}, counted(rule.count, "finding"), rule.repaired > 0 && `, ${grouped(rule.repaired)} repaired`,
        view.query && `, ${grouped(found.length)} found`)),
    make("p", {}, prose(`${rule.finds} ${rule.effect}`)),
    make("p", {}, make("b", {}, "Fix: "), prose(inThisPage(rule.cure))),
    isInReview ? make("p", {}, "They are under ", make("a", { href: "#review" }, "Review"), ".") : [
      drops.length > 1 && make("div.choices", {}, bulkButton(`Drop the ${drops.length} that have a picture here`, drops)),
      paged(make("div.tiles", {}), found.filter(hasPicture), tile, 10),
      paged(make("div.rows", {}), found.filter((f) => !hasPicture(f)), (f) => (f.conversation ? conversationRow(f) : make("div", {}, details(f))), 3),
      rule.findings.length < rule.count && make("p.faint.left-out", {},
        `This page holds the first ${grouped(rule.findings.length)}. All ${grouped(rule.count)} are in findings.jsonl.`),
    ]);
}

// Nobody can decide about copies that they do not see.
const isPictured = (group) => group.copies.every(hasPicture);

function groupCard(group) {
  const figure = (copy, position) => make("figure", {}, isPictured(group) && frame(copy), make("figcaption", {}, pathCode(copy.path),
    make("div.faint", {}, [`${copy.width}×${copy.height}`, copy.split].filter(Boolean).join(" · ")),
    copy.label && make(group.crosses_labels ? "b" : "div.faint", {}, copy.label),
    copy.caption && make("div.faint.caption", {}, `“${copy.caption}”`),
    position === 0 && !group.crosses_labels && tag("good", "the one to keep")));
  const tile = (copy, position) => (isPictured(group)
    ? decidable(figure(copy, position), { about: "copy", ...copy.identity }, results.review.image_classes)
    : figure(copy, position));
  return make("div.card", {},
    make("h3", {}, `${grouped(group.size)} ${group.exact ? "identical files" : "similar images"}`,
      group.size > group.copies.length && make("span.faint", {}, `, ${group.copies.length} shown`),
      group.crosses_splits && tag("warning", "across splits"), group.crosses_labels && tag("warning", "labels differ")),
    make("div.tiles", {}, group.copies.map(tile)));
}

function showMatches() {
  showReview();
  const cards = results.rules.map(ruleCard).filter(Boolean);
  fill("findings", results.rules.length > 0 &&
    [make("h2", {}, "Findings"), cards.length > 0 ? make("div.rules", {}, cards) : make("p.faint", {}, "No finding on this page matches.")]);
  const groups = results.groups.filter((group) => group.copies.some((copy) => matches(copy.path, copy.label)));
  const pictured = groups.filter(isPictured).length;
  fill("duplicates", results.group_count > 0 && [
    make("h2", {}, "Duplicates"),
    make("p.faint", {}, `${counted(results.group_count, "group")}, the most serious first`,
      results.groups.length < results.group_count && `; this page holds ${grouped(results.groups.length)}`,
      view.query && `; ${grouped(groups.length)} found`, ". Every file is in duplicates.jsonl."),
    keyHelp(),
    paged(make("div.groups", {}), groups, groupCard, Math.min(Math.max(pictured, 4), 12)),
  ]);
}

function showControls() {
  const parts = [["Review", results.review.count], ["Findings", results.rules.length], ["Samples", examples.length], ["Duplicates", results.group_count], ["Statistics", results.kept]];
  fill("links", parts.map(([title, count]) => count > 0 && make("a", { href: `#${title.toLowerCase()}` }, title)));
  fill("filters", severities.filter(countOf).map((severity) => {
    const onclick = ({ target }) => {
      if (view.hidden.has(severity)) view.hidden.delete(severity);
      else view.hidden.add(severity);
      target.setAttribute("aria-pressed", !view.hidden.has(severity));
      showMatches();
    };
    const button = make(`button.${severity}`, { type: "button", onclick }, counted(countOf(severity), severity));
    button.setAttribute("aria-pressed", true);
    return button;
  }));
  document.getElementById("search").oninput = ({ target }) => {
    view.query = target.value.trim().toLowerCase();
    showMatches();
  };
}

offerThemes();
showControls();
showVerdict();
showMatches();
showSamples({});
showStatistics();
showDecisions();
fill("footer", `datavet ${results.version}. Only the first findings of each rule and the first groups have thumbnails.`);
