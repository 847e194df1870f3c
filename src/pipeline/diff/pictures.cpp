#include "pipeline/diff/pictures.hpp"

#include "base/json_text.hpp"
#include "output/report/html.hpp"
#include "pipeline/results.hpp"

namespace datavet::diff {
namespace {

/// Every kind of change gets a first example before any gets a second. Those of a kind are spread over the dataset.
std::vector<Change> examples_of(const std::vector<Change>& changes) {
  constexpr std::size_t most_examples = 48;
  std::map<std::uint8_t, std::vector<std::uint32_t>> by_kind;
  for (std::uint32_t i = 0; i < changes.size(); ++i) by_kind[changes[i].events].push_back(i);
  std::vector<Change> examples;
  const std::size_t of_each = most_examples / std::max<std::size_t>(by_kind.size(), 1);
  for (std::size_t nth = 0; nth < of_each; ++nth) {
    for (const auto& [events, positions] : by_kind) {
      const std::size_t shown = std::min(of_each, positions.size());
      if (nth < shown) examples.push_back(changes[positions[nth * positions.size() / shown]]);
    }
  }
  return examples;
}

/// The thumbnails of both versions, by the content that samples.jsonl gives. So a version that is only stored results
/// still has the images that the other one shares.
class Pictures {
 public:
  void add(const Version& version, const std::vector<Change>& examples, std::uint32_t Change::*side, OutFolder& out) {
    if (version.check == nullptr) return;
    LayoutCheck& check = *version.check;
    std::vector<bool> wanted(version.samples->size());
    for (const Change& change : examples) {
      if (change.*side != no_sample) wanted[change.*side] = true;
    }
    std::vector<Thumbnail*> fresh;
    const auto want = [&](const Sample& sample, bool is_mask) {
      const auto image = std::ranges::find(sample.images, is_mask, &ImageFile::is_mask);
      if (image == sample.images.end() || !can_be_shown(*image)) return;
      const std::string& file = image->is_embedded() ? image->locator.container : image->path;
      if (check.outside->has(file)) return;
      const auto [entry, is_new] = thumbnails_.try_emplace({to_hex(sample.content_digest(is_mask)), is_mask},
                                                           Thumbnail{image->ref(), image->content, is_mask});
      if (is_new) fresh.push_back(&entry->second);
      out.keep_as_private_as(check.tree->absolute(file));
    };
    const auto no_work = [](const Batch& /*batch*/) { return nullptr; };
    version.samples->replay_some(wanted, check.settings.jobs, no_work, [&](const Batch& batch, std::nullptr_t) {
      for (const Sample& sample : batch.samples) {
        if (!wanted[sample.index]) continue;
        want(sample, false);
        want(sample, true);
      }
    });
    make_thumbnails(fresh, check, check.tools());
  }

  /// Sets the member to a position in `urls`, if there is such a thumbnail.
  void refer(JsonObject& object, std::string_view content, bool is_mask) {
    const auto thumbnail = thumbnails_.find({value_of(content).text, is_mask});
    if (thumbnail == thumbnails_.end() || thumbnail->second.bytes.empty()) return;
    const auto [position, is_new] = positions_.try_emplace(&thumbnail->second, urls.size());
    if (is_new) {
      urls.push_back(thumbnail_json(thumbnail->second));
      bytes += urls.back().size();
    }
    object.value(is_mask ? "mask" : "picture", position->second);
  }

  std::vector<std::string> urls;
  std::size_t bytes = 0;

 private:
  std::map<std::pair<std::string, bool>, Thumbnail> thumbnails_;
  std::map<const Thumbnail*, std::size_t> positions_;
};

std::string scene_json(const Table& table, const Table& other, std::uint32_t sample, Pictures& pictures) {
  constexpr std::size_t most_boxes = 50;
  if (sample == no_sample) return "null";
  const std::string text = table.line(sample);
  const Line line = Line::of(text);
  const Targets targets(line, table, other);
  const Value caption = value_of(line.text);
  JsonObject object;
  object.text("path", shown_in_page(value_of(line.path).text)).text("split", shown_in_page(value_of(line.split).text));
  object.text("label", shown_in_page(targets.label))
      .text("text", shown_in_page(caption.is_text() ? caption.text : line.text));
  pictures.refer(object, line.content, false);
  pictures.refer(object, line.mask_content, true);
  std::vector<std::string> boxes;
  for (const auto& [box, label] : std::span(targets.boxes).first(std::min(targets.boxes.size(), most_boxes)))
    boxes.push_back(outline_json({box, false, label}));
  return object.value("box_count", targets.boxes.size()).list("boxes", boxes).json();
}

}  // namespace

std::string pictures_json(const Comparison& comparison, const Version& before, const Version& after, OutFolder& out) {
  constexpr std::size_t most_bytes = 800'000;
  const std::vector<Change> examples = examples_of(comparison.changes);
  Pictures pictures;
  pictures.add(after, examples, &Change::after, out);
  pictures.add(before, examples, &Change::before, out);
  std::vector<std::string> items;
  for (const Change& change : examples) {
    if (pictures.bytes > most_bytes) break;
    JsonObject object;
    object.texts("events", change.event_words())
        .raw("before", scene_json(before.table, after.table, change.before, pictures));
    items.push_back(object.raw("after", scene_json(after.table, before.table, change.after, pictures)).json());
    // In the page, a character takes up to six bytes.
    pictures.bytes += items.back().size() + 5 * std::ranges::count(items.back(), '<');
  }
  return JsonObject()
      .value("count", comparison.changes.size())
      .list("examples", items)
      .list("thumbnails", pictures.urls)
      .json();
}

}  // namespace datavet::diff
