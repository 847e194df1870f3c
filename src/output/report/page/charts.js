// The statistics of the kept samples, with the splits side by side. A bar leads to its samples.
const splits = Object.entries(results.statistics);

const powerRange = (key) => (key < 2 ? key : `${grouped(Number(key))}–${grouped(2 * key - 1)}`);
const ratioRange = (key) => key.replace("-", "–").replace("+", " and more");
const charts = {
  classes: { title: "Classes", labelOf: (key) => key },
  shorter_side: { title: "Shorter side, in pixels", labelOf: powerRange },
  aspect_ratios: { title: "Width to height", labelOf: ratioRange },
  boxes_per_image: { title: "Boxes per image", labelOf: powerRange },
  box_side: { title: "Size of boxes, as the side of a square in pixels", labelOf: powerRange },
  box_aspect_ratios: { title: "Width to height of boxes", labelOf: ratioRange },
  caption_length: { title: "Caption length, in characters", labelOf: powerRange },
};

function countsOf(split, chart) {
  const counts = chart === "classes" ? split.classes : split[chart]?.histogram ?? split[chart];
  return new Map(Object.entries(counts ?? {}));
}

function chartOf(chart) {
  const columns = splits.map(([name, split]) => ({ name, counts: countsOf(split, chart) }));
  const keys = [...new Set(columns.flatMap(({ counts }) => [...counts.keys()]))];
  const total = (key) => sum(columns.map(({ counts }) => counts.get(key) ?? 0));
  keys.sort((a, b) => (chart === "classes" ? total(b) - total(a) : parseFloat(a) - parseFloat(b)));
  const cell = ({ name, counts }, key) => {
    const count = counts.get(key) ?? 0;
    if (count === 0) return make("span.faint.none", {}, "0");
    const width = (100 * count) / Math.max(...counts.values());
    const onclick = () => showSamplesOf({ split: name, chart, key });
    return make("button.cell", { type: "button", onclick, disabled: results.examples.length === 0, title: "Show samples" },
      make("span.track", {}, make("span.bar", { style: `width: max(2px, ${width}%)` })), grouped(count));
  };
  const label = (key) => make("span.key", { title: charts[chart].labelOf(key) }, charts[chart].labelOf(key));
  const isPartial = chart === "classes" && splits.some(([, split]) => split.classes_in_use > keys.length);
  return keys.length > 0 && make(`div.card${columns.length > 2 ? ".wide" : ""}${keys.length > 12 ? ".long" : ""}`, { id: `chart-${chart}` },
    make("h3", {}, charts[chart].title),
    make("div.bars", { style: `--splits: ${columns.length}` },
      columns.length > 1 && [make("span"), columns.map(({ name }) => make("b", {}, name))].flat(),
      keys.map((key) => [label(key), ...columns.map((column) => cell(column, key))])),
    isPartial && make("p.faint", {}, "These are the commonest and the rarest classes. All are in summary.json."));
}

function factTable() {
  const spread = (values) => values && `${grouped(values.min)} to ${grouped(values.max)}, median ${grouped(values.median)}`;
  const facts = [
    ["Kept samples", (split) => grouped(split.samples)],
    ["Formats", (split) => Object.entries(split.formats).map(([format, count]) => `${format} ${grouped(count)}`).join(", ")],
    ["Width", (split) => spread(split.width)],
    ["Height", (split) => spread(split.height)],
    ["Boxes", (split) => spread(split.boxes_per_image)],
    ["Captions", (split) => spread(split.caption_length)],
    ["Imbalance", (split) => split.imbalance && `${grouped(split.imbalance)} to 1`],
    ["RGB mean", (split) => split.channel_means?.map((value) => value.toFixed(3)).join(", ")],
    ["RGB deviation", (split) => split.channel_deviations?.map((value) => value.toFixed(2)).join(", ")],
  ].filter(([, valueOf]) => splits.some(([, split]) => valueOf(split)));
  return make("div.card.wide", {}, make("table", {},
    splits.length > 1 && make("tr", {}, make("th"), splits.map(([name]) => make("th", {}, name))),
    facts.map(([term, valueOf]) => make("tr", {}, make("th.faint", {}, term), splits.map(([, split]) => make("td", {}, valueOf(split)))))));
}

function showStatistics() {
  fill("statistics", results.kept > 0 && splits.length > 0 && [
    make("h2", {}, "Statistics"),
    make("p.faint", {}, splits.length > 1 && "Each split has its own scale. ", results.examples.length > 0 && "Click a bar to see its samples."),
    make("div.charts", {}, Object.keys(charts).map(chartOf), factTable()),
  ]);
}
