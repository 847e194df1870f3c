#include "layout/coco/history.hpp"

#include "layout/coco/index.hpp"
#include "parse/json.hpp"
#include "util/hash.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet::coco {
namespace {

std::string flattened(const Value& value) {
  std::string text = value.key + ":" + value.text + "{";
  for (const Value& item : value.items) text += flattened(item);
  return text + "}";
}

class CocoHistory : public History {
 public:
  using History::History;

  [[nodiscard]] std::vector<std::uint64_t> old_pieces(const std::string& /*file*/,
                                                      const OldCopy& old_copy) const override {
    std::vector<std::uint64_t> pieces;
    const auto index = index_file(old_copy.source, old_copy.path, encoding_);
    if (!index) return pieces;
    for (const auto* records : {&index->images, &index->annotations}) {
      for (const Record& record : *records) pieces.push_back(hash64(index->read(record.offset, record.size)));
    }
    return pieces;
  }

  [[nodiscard]] std::vector<std::uint64_t> pieces_of(std::string_view record) const override {
    const Value entries = parse_json(record).value;
    std::vector<std::uint64_t> pieces{hash64(trim(entries["image"].span.of(record)))};
    for (const Value& annotation : entries["annotations"].items)
      pieces.push_back(hash64(trim(annotation.span.of(record))));
    return pieces;
  }

  [[nodiscard]] bool may_hold_categories(const std::string& file) const override {
    return extension_of(file) == "json";
  }

  [[nodiscard]] bool categories_differ(const std::string& file, const OldCopy& old_copy) const override {
    const auto before = index_file(old_copy.source, old_copy.path, encoding_);
    if (!before) return false;
    const auto now = index_file(tree_.source(), tree_.absolute(file), encoding_);
    return now && flattened(before->categories) != flattened(now->categories);
  }
};

}  // namespace

std::unique_ptr<History> make_history(const FileTree& tree, const std::string& encoding) {
  return std::make_unique<CocoHistory>(tree, encoding);
}

}  // namespace datavet::coco
