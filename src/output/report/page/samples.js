// Sound samples, as datavet has read them. A wrong conversion shows here, even if it breaks no rule.
const examples = results.examples.filter((example) => example.pictures.some((picture) => picture in results.thumbnails));
const classesOf = (example) => example.bars.filter(([chart]) => chart === "classes").map(([, name]) => name);
const splitOf = (example) => example.split || "all";

function conversationOf(item) {
  return make("dl", {}, item.conversation.map((turn) => [make("dt", {}, turn.role), make("dd", {}, turn.text)]));
}

function exampleTile(example) {
  const [first, ...others] = example.pictures;
  const names = classesOf(example);
  const label = names.length > 4 ? `${names.slice(0, 4).join(", ")} and ${names.length - 4} more` : names.join(", ");
  return make(others.length > 0 || example.conversation ? "figure.double" : "figure", {},
    make("div.pictures", {}, frame({ ...example, picture: first }), others.map((picture) => frame({ picture }))),
    make("figcaption", {},
      make("b", {}, label || example.label), example.split && make("span.faint.split", {}, example.split),
      pathCode(example.path),
      example.caption && make("div.faint.caption", {}, `“${example.caption}”`),
      example.conversation && conversationOf(example)));
}

// `wanted` may hold a split, and the chart and key of a bar.
function showSamples(wanted) {
  const { split, chart, key } = wanted;
  const found = examples.filter((example) =>
    (!split || splitOf(example) === split) && (!chart || example.bars.some((bar) => bar[0] === chart && bar[1] === key)));
  // Each class shows a first sample before any shows a second.
  const seen = new Map();
  const nth = new Map(found.map((example) => {
    const name = classesOf(example).at(-1);
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return [example, seen.get(name)];
  }));
  found.sort((a, b) => nth.get(a) - nth.get(b));
  const menu = (name, all, values, value, choose) => values.length > 1 && make("select",
    { ariaLabel: name, onchange: ({ target }) => showSamples(choose(target.value)) },
    make("option", { value: "" }, all), values.map((one) => make("option", { value: one, selected: one === value }, one)));
  const distinct = (values) => [...new Set(values)].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  fill("samples", examples.length > 0 && [
    make("h2", {}, "Samples"),
    make("p.faint", {}, results.layout === "trace"
      ? "These are as your transforms return them, with their values stretched from black to white."
      : "These are some of the kept samples, as datavet has read them. Check that the labels fit the pictures."),
    make("div.choices", {},
      menu("Split", "All splits", distinct(examples.map(splitOf)), split, (value) => ({ ...wanted, split: value })),
      menu("Class", "All classes", distinct(examples.flatMap(classesOf)), chart === "classes" && key,
        (value) => ({ split, chart: value && "classes", key: value })),
      chart && make("button", { type: "button", onclick: () => showSamples({}) }, `${charts[chart].title}: ${charts[chart].labelOf(key)} ✕`)),
    found.length === 0 && make("p", {}, "This page has no room for a picture of these. samples.jsonl lists every sample."),
    paged(make("div.card.tiles", {}), found, exampleTile, Math.min(Math.max(seen.size, 12), 48)),
  ]);
}

function showSamplesOf(bar) {
  showSamples(bar);
  document.getElementById("samples").scrollIntoView();
}
