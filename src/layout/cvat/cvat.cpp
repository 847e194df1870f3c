#include "layout/cvat/cvat.hpp"

#include <algorithm>

#include "layout/annotations.hpp"
#include "layout/class_list.hpp"
#include "layout/cvat/export.hpp"
#include "layout/cvat/shapes.hpp"
#include "layout/image_folder.hpp"
#include "layout/label_files.hpp"
#include "layout/record_layout.hpp"
#include "listing/file_kinds.hpp"
#include "model/splits.hpp"
#include "settings/profile.hpp"
#include "util/hash.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

using cvat::Export;

class CvatWriter : public Sink {
 public:
  CvatWriter(const std::vector<Export>& files, std::string folder, Purpose purpose)
      : files_(files), folder_(std::move(folder)), purpose_(purpose), edits_(files.size()), seen_(files.size()) {}

  void add(const Sample& sample, const Verdict& verdict) override {
    const Export::Image& image = files_[sample.part].images[seen_[sample.part]];
    ++seen_[sample.part];
    if (verdict.quarantined) {
      edits_[sample.part].push_back({image.with_indent, ""});
    } else if (!verdict.edits.empty()) {
      edits_[sample.part].push_back({image.span, apply_edits(sample.record, verdict.edits, Syntax::xml)});
    }
  }

  void finish() override {
    for (std::size_t i = 0; i < files_.size(); ++i) {
      const Export& file = files_[i];
      const bool changes = !edits_[i].empty() || std::ranges::any_of(file.findings, &Finding::repaired);
      if (!file.is_whole || (purpose_ == Purpose::fix && !changes)) continue;
      write_with_folders(join_path(folder_, file.path), apply_edits(file.text, edits_[i], Syntax::xml));
    }
  }

 private:
  const std::vector<Export>& files_;
  std::string folder_;
  Purpose purpose_;
  std::vector<std::vector<Edit>> edits_;
  std::vector<std::size_t> seen_;
};

class CvatHistory : public History {
 public:
  using History::History;

  [[nodiscard]] std::vector<std::uint64_t> old_pieces(const std::string& /*file*/,
                                                      const OldCopy& old_copy) const override {
    const Export old = cvat::read_export(old_copy.source, old_copy.path, encoding_);
    std::vector<std::uint64_t> pieces;
    pieces.reserve(old.images.size());
    for (const Export::Image& image : old.images) pieces.push_back(hash64(image.span.of(old.text)));
    return pieces;
  }
  [[nodiscard]] std::vector<std::uint64_t> pieces_of(std::string_view record) const override {
    return {hash64(record)};
  }
  [[nodiscard]] bool may_hold_categories(const std::string& file) const override { return extension_of(file) == "xml"; }
  [[nodiscard]] bool categories_differ(const std::string& file, const OldCopy& old_copy) const override {
    return cvat::read_export(old_copy.source, old_copy.path, encoding_).labels !=
           cvat::read_export(tree_.source(), tree_.absolute(file), encoding_).labels;
  }
};

/// The images of an export are in images/, or for a project in images/SUBSET.
PathFrame frame_of(const FileTree& tree, const Settings& settings, const Export& file, const std::string& subset) {
  const auto& names = file.some_names.at(subset);
  if (!settings.images.empty()) return frame_in_image_folder(tree, settings, subset, names);
  const std::string_view folder = parent_of(file.path);
  const std::string images = join_path(folder, "images");
  for (const std::string& base : {normalise_path(join_path(images, subset)), images}) {
    const auto exists = [&](const std::string& name) {
      return tree.file(normalise_path(join_path(base, name))) != nullptr;
    };
    if (std::ranges::any_of(names, exists)) return {base};
  }
  return find_frame(tree, folder, names).value_or(PathFrame{images});
}

class CvatLayout : public RecordLayout {
 public:
  CvatLayout(std::shared_ptr<const FileTree> listing, std::vector<Export> files, const Location& location)
      : files_(std::move(files)) {
    const Settings& settings = location.settings;
    tree = std::move(listing);
    dataset.layout = "cvat";
    dataset.profile = load_profile(settings, "plain");
    dataset.box_format = BoxFormat::xyxy;
    dataset.traits = {files_.size() == 1 ? files_.front().path : counted(files_.size(), "XML file")};
    held.kind = Holdings::Kind::label_files;
    held.has_objects = true;
    held.takes_image_folder = true;
    held.lists_every_image = !location.is_file && std::ranges::all_of(files_, &Export::is_whole);
    held.is_one_of_several = location.is_file;
    for (Export& file : files_) {
      held.index_files.push_back(file.path);
      total_ += file.images.size();
      for (const auto& [subset, names] : file.some_names) file.frames[subset] = frame_of(*tree, settings, file, subset);
      for (Finding finding : file.findings) findings.push_back(finding.at(file.path, finding.line));
    }
    find_classes(settings);
  }

  bool next(Sample& sample) override {
    while (part_ < files_.size() && image_ == files_[part_].images.size()) {
      ++part_;
      image_ = 0;
    }
    if (part_ == files_.size()) return false;
    const Export& file = files_[part_];
    sample.part = part_;
    sample.source = file.path;
    sample.line = file.images[image_].line;
    sample.syntax = Syntax::xml;
    sample.record = file.images[image_].span.of(file.text);
    ++image_;
    ++started_;
    return true;
  }

  void complete(Sample& sample) const override {
    const Export& file = files_[sample.part];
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
    if (sample.split.empty()) sample.split = split_by_folder_or_name(file.path);
    locate(*tree, file.frames.at(subset), image.attribute("name"), "name", sample);
    declare_size(image.attribute("width"), image.attribute("height"), sample);
    cvat::read_shapes(image, sample);
  }

  [[nodiscard]] double progress() const override { return static_cast<double>(started_) / std::max<double>(total_, 1); }
  [[nodiscard]] bool files_share_images() const override { return true; }
  [[nodiscard]] bool has_ignore_index() const override { return false; }
  [[nodiscard]] std::unique_ptr<History> history(const std::string& encoding) const override {
    return std::make_unique<CvatHistory>(*tree, encoding);
  }
  [[nodiscard]] std::unique_ptr<Sink> writer(const std::string& folder, Purpose purpose) const override {
    return std::make_unique<CvatWriter>(files_, folder, purpose);
  }

 private:
  void find_classes(const Settings& settings) {
    std::vector<std::string> names;
    for (const Export& file : files_) {
      for (const std::string& label : file.labels) {
        if (std::ranges::count(names, label) == 0) names.push_back(label);
      }
    }
    dataset.classes = classes_from_settings(settings);
    const bool agrees = !dataset.classes.count || dataset.classes.count == std::ssize(names);
    if (settings.classes.empty() && !names.empty() && agrees)
      dataset.classes = {std::ssize(names), names, files_.front().path + "'s <labels>"};
  }

  std::vector<Export> files_;
  std::uint64_t total_ = 0;
  std::uint64_t started_ = 0;
  std::uint32_t part_ = 0;
  std::size_t image_ = 0;
};

std::vector<std::string> all_names(const Export& file) {
  std::vector<std::string> all;
  for (const auto& [subset, names] : file.some_names) all.insert(all.end(), names.begin(), names.end());
  return all;
}

}  // namespace

std::unique_ptr<Layout> open_cvat(Location& location) {
  std::vector<Export> files;
  const auto paths = find_label_files(location, "xml", "cvat");
  if (paths.empty()) return nullptr;
  auto tree = tree_with_images(location);
  for (const std::string_view path : paths) {
    if (xml_root_name(read_excerpt(*tree, path).start) != "annotations") continue;
    files.push_back(cvat::read_export(tree->source(), tree->absolute(path), location.settings.encoding));
    files.back().path = path;
  }
  if (location.is_file && location.settings.images.empty()) {
    tree = location.tree(find_root(location.source(), location.folder, all_names(files.front())));
    files.front().path = tree->relative(location.path);
  }
  return std::make_unique<CvatLayout>(std::move(tree), std::move(files), location);
}

}  // namespace datavet
