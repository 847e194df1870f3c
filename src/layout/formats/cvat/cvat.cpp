#include "layout/formats/cvat/cvat.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "layout/class_list.hpp"
#include "layout/engine/annotations.hpp"
#include "layout/engine/base_dir.hpp"
#include "layout/engine/indexed.hpp"
#include "layout/engine/pairing.hpp"
#include "layout/engine/writer.hpp"
#include "layout/layout.hpp"
#include "layout/listing/file_kinds.hpp"
#include "model/settings/profile.hpp"
#include "model/splits.hpp"

namespace datavet {
namespace {

using cvat::Export;

Export& export_at(Location& location, const std::string& absolute) {
  return location.once<Export>(
      "cvat " + absolute, [&] { return cvat::read_export(location.source(), absolute, location.settings.encoding); });
}

class CvatFile : public IndexFile {
 public:
  CvatFile(const FileTree& tree, const IndexEntry& entry, Location& location)
      : IndexFile(tree, entry, location.settings.encoding), content(std::move(export_at(location, absolute))) {
    separator = Separator::indent;
    is_whole = content.is_whole;
  }

  /// The text has been made to declare UTF-8.
  [[nodiscard]] TextReader open_text() const override {
    return {std::make_unique<MemoryFile>(absolute, content.text), ""};
  }

  const Export content;
};

class CvatLayout : public IndexedLayout {
 public:
  CvatLayout(Reading reading, Location& location) : IndexedLayout(std::move(reading), location.settings) {
    has_pieces_in_order = true;

    for (const IndexEntry& index : indexes) {
      const CvatFile& file = files_.emplace_back(*tree, index, location);
      files.push_back(&file);
      sample_counts.push_back(file.content.images.size());
      for (Finding finding : file.content.findings) findings.push_back(finding.at(file.path, finding.line));
    }
  }

  void complete(Sample& sample) const override {
    const CvatFile& file = files_[sample.origin.part];
    const Export::Image& place = file.content.images[sample.origin.position];
    sample.origin.kind = Origin::Kind::record;
    sample.origin.source = file.path;
    sample.origin.line = place.line;
    sample.syntax = Syntax::xml;
    add_piece(place.span.of(file.content.text), place.span.begin, sample);

    const ParsedXml xml = parse_xml(sample.record);
    const XmlElement& image = xml.root;
    sample.broken = image.attribute("name").text.empty();
    if (sample.broken) {
      report_malformed_annotation(sample,
                                  "the image cannot be read: " + (xml.error.empty() ? "it has no name" : xml.error));
      return;
    }
    const std::string& subset = image.attribute("subset").text;
    sample.split = split_by_folder_or_name(subset);
    if (sample.split.empty()) sample.split = file.split;
    locate(*tree, file.base_dir_of(subset), image.attribute("name"), "name", sample);
    declare_size(image.attribute("width"), image.attribute("height"), sample);
    cvat::read_shapes(image, sample);
  }

 private:
  std::deque<CvatFile> files_;
};

/// The images of an export are in images/, or for a project in images/SUBSET.
IndexEntry entry_of_export(const FileTree& tree, const Settings& settings, const std::string& absolute,
                           const Export& content) {
  IndexEntry entry = IndexEntry::at(tree.relative(absolute));
  for (const auto& [subset, names] : content.some_names) {
    std::string folder = normalise_path(join_path(join_path(parent_of(entry.path), "images"), subset));
    if (tree.folder(folder) == nullptr) folder = join_path(parent_of(entry.path), "images");
    const PathsOfFile paths{names, tree.folder(folder) != nullptr ? folder : parent_of(entry.path), subset, subset};
    entry.other_base_dirs[subset] = find_base_dir(tree, settings, paths).value_or(BaseDir{folder});
  }
  return entry;
}

std::vector<std::string> all_names(const Export& file) {
  std::vector<std::string> all;
  for (const auto& [subset, names] : file.some_names) all.insert(all.end(), names.begin(), names.end());
  return all;
}

}  // namespace

std::optional<Reading> detect_cvat(Location& location) {
  const auto paths = find_label_files(location, "xml", is_read_by("cvat"));
  if (paths.empty()) return std::nullopt;
  Reading reading = reading_of_label_files(location, "cvat", "plain");
  std::vector<std::string> exports;
  for (const std::string_view path : paths) {
    if (xml_root_name(read_excerpt(*reading.tree, path).start) == "annotations")
      exports.push_back(reading.tree->absolute(path));
  }
  if (location.is_file && location.settings.images.empty())
    reading.tree =
        location.tree(find_root(location.source(), location.folder, all_names(export_at(location, exports.front()))));

  Dataset& dataset = reading.dataset;
  dataset.files_share_images = true;
  dataset.lists_every_image = !location.is_file;
  dataset.is_one_of_several = location.is_file;
  const auto names_some_image = [&](const IndexEntry& index) {
    const std::vector<std::string> named = all_names(export_at(location, reading.tree->absolute(index.path)));
    return named.empty() || find_base_dir(*reading.tree, location.settings, {named, parent_of(index.path)});
  };
  std::vector<std::string> names;
  for (const std::string& absolute : exports) {
    const Export& content = export_at(location, absolute);
    reading.indexes.push_back(entry_of_export(*reading.tree, location.settings, absolute, content));
    dataset.lists_every_image = dataset.lists_every_image && content.is_whole;
    for (const std::string& label : content.labels) {
      if (std::ranges::count(names, label) == 0) names.push_back(label);
    }
  }
  if (std::ranges::none_of(reading.indexes, names_some_image)) reading.explained = 0;
  const std::string& first = reading.indexes.front().path;
  dataset.traits = {exports.size() == 1 ? first : counted(exports.size(), "XML file")};
  reading.class_hints = {};
  if (!names.empty()) reading.class_hints.own = {std::ssize(names), names, first + "'s <labels>"};
  return reading;
}

std::unique_ptr<Layout> open_cvat(Reading reading, Location& location) {
  return std::make_unique<CvatLayout>(std::move(reading), location);
}

}  // namespace datavet
