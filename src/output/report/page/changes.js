// The sections of a summary, and the samples that differ between two versions of a dataset.
function versionFigure(sample, other, when, thumbnails) {
  const fact = (key, text) => text && make(other && other[key] !== sample[key] ? "div.differs" : "div.faint", {}, text);
  const hasBoxes = sample.box_count + (other?.box_count ?? 0) > 0;
  return make("figure", {}, frame(sample, thumbnails), make("figcaption", {},
    other && make("div.faint", {}, when),
    pathCode(sample.path),
    fact("split", sample.split !== "all" && sample.split),
    fact("label", sample.label),
    fact("text", sample.text && `“${sample.text}”`),
    fact("box_count", hasBoxes && `${grouped(sample.box_count)} ${sample.box_count === 1 ? "box" : "boxes"}`)));
}

function changedSamples({ count, examples, thumbnails }) {
  const card = ({ events, before, after }) => make("div.card.change", {},
    make("h3", {}, events.map((event) => tag(event === "added" ? "good" : event === "removed" ? "error" : "warning", event))),
    make("div.tiles", {},
      before && versionFigure(before, after, "Before", thumbnails),
      after && versionFigure(after, before, "After", thumbnails)));
  const byKind = [...examples].sort((a, b) => a.events.join().localeCompare(b.events.join()));
  return count > 0 && [
    examples.length < count && make("p.faint", {}, `These are ${grouped(examples.length)} of the ${counted(count, "sample")} that differ.`),
    make("div.groups", {}, byKind.map(card)),
  ];
}

function sectionCard(section) {
  return make("div", {},
    make("div.card", {}, make("h3", {}, section.name), make("pre", {}, section.lines.join("\n"))),
    section.pictures && changedSamples(section.pictures));
}
