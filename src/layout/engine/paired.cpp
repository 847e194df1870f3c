#include "layout/engine/paired.hpp"

#include "base/fail.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "layout/engine/locate.hpp"
#include "layout/engine/text_faults.hpp"
#include "layout/loaders.hpp"
#include "model/splits.hpp"

namespace datavet {

const Rule skipped_extension{{
    .id = "skipped-extension",
    .topic = Topic::files,
    .severity = Severity::off,
    .finds = "An image with an extension that the loader does not look for, such as .gif or .jfif.",
    .effect = "{loader} silently skips the image.",
    .cure = "Convert the image to JPEG or PNG.",
    .is_ruinous_in_most = true,
}};

const Rule orphan_label{{
    .id = "orphan-label",
    .topic = Topic::files,
    .severity = Severity::warning,
    .finds = "A label or caption file that belongs to no image.",
    .effect = "The file is never read. If it is misnamed, its image is trained without it.",
    .cure = "Give the file the same name as its image, with the extension in lower case, or remove it.",
    .is_ruinous_in_most = true,
}};

namespace {

const Rule unreadable_label{{
    .id = "unreadable-label-file",
    .topic = Topic::files,
    .severity = Severity::error,
    .finds =
        "A label or caption file that is a broken link, is a FIFO, lacks read permission, or is larger than 64 MiB.",
    .effect = "{loader} fails on the file, or trains on the image without its label or caption.",
    .cure = "Restore the file, or correct its permissions.",
}};

const Rule shared_stem{{
    .id = "shared-stem",
    .topic = Topic::files,
    .severity = Severity::error,
    .finds = "Images such as a.jpg and a.png that share one label, caption or mask file.",
    .effect = "One of the images is silently trained with the other image's label.",
    .cure = "Give each image its own name and its own label file.",
}};

/// Whether a side file could not be read because of the file itself, rather than a problem with the machine.
bool is_at_fault(const Source& source, const std::string& path) {
  const Source::Status status = source.stat(path);
  if (!status.exists()) return status.error == ENOENT || status.error == ELOOP || status.error == EACCES;
  return !status.is_file() || status.identity.size > max_record_bytes || !source.may_read(path);
}

bool read_into_record(const FileTree& tree, std::string_view path, Sample& sample,
                      const std::function<std::string(const std::string&)>& read) {
  sample.origin.source = path;
  sample.companions.emplace_back(path);
  const std::string absolute = tree.absolute(path);
  try {
    sample.record = read(absolute);
    sample.broken = report_undecodable(sample.findings, sample.record);
  } catch (const Error& error) {
    if (!is_at_fault(tree.source(), absolute)) throw;
    report(sample.findings, unreadable_label, "{}", replace_all(error.what(), absolute, "the file"));
    sample.broken = true;
  }
  return !sample.broken;
}

}  // namespace

SplitList::SplitList(const FileTree& tree, std::string_view relative, const std::string& fallback_encoding,
                     Findings& findings)
    : path(relative) {
  constexpr std::size_t largest = std::size_t{4} << 30;
  content = std::make_shared<Text>(read_text(tree.open(path), largest, fallback_encoding));
  report_encoding(findings, content->encoding, path);
  if (report_undecodable(findings, content->utf8)) findings.back().at(path);
  for (const std::string_view text : split_lines(content->utf8))
    lines.push_back({text, static_cast<std::uint32_t>(lines.size() + 1)});
}

void PairedLayout::complete(Sample& sample) const {
  const Pair pair = pairs[sample.origin.position];
  if (pair.image != nullptr) sample.images.push_back(image_at(*tree, *pair.image));
  sample.split = pairs.splits.empty() ? split_by_whole_folder(pair.image->path) : pair.split;
  parse(pair, sample);
}

std::unique_ptr<Sink> PairedLayout::writer(const WriteRequest& request) const {
  return std::make_unique<PairWriter>(*this, request);
}

void PairedLayout::drop_skipped_images() {
  if (pairs.size() == 0) return;
  pairs.erase_if([&](const Pair& pair) {
    if (!skips_extension(dataset.profile, pair.image->path)) return false;
    report_skipped(pair.image->path, findings);
    return true;
  });
  if (pairs.size() > 0) return;
  report(findings, skipped_images, "every image is skipped because of its extension")
      .advise("Convert the images to JPEG or PNG.");
}

void PairedLayout::index_lists() {
  if (!lists.empty()) listings_.resize(pairs.size());
  for (const SplitList& list : lists) {
    if (std::ranges::count(dataset.index_files, list.path) == 0) dataset.index_files.push_back(list.path);
    for (const SplitList::Line& line : list.lines) {
      if (line.pair != SplitList::no_pair && !line.is_repeat) listings_[line.pair] = {&list, line.number};
    }
  }
}

std::optional<std::string_view> PairedLayout::place_at_listing(Sample& sample) const {
  if (listings_.empty()) return std::nullopt;
  const auto [list, number] = listings_[sample.origin.position];
  if (list == nullptr) return std::nullopt;
  sample.origin.source = list->path;
  sample.origin.line = number;
  return list->meaning_of(list->lines[number - 1]);
}

std::string_view SplitList::meaning_of(const Line& line) const {
  const auto repair = repairs.find(line.number);
  return repair == repairs.end() ? trim(line.text) : repair->second.text;
}

bool PairedLayout::may_lack_partner(const Sample& sample) const {
  if (sample.split != "test") return false;
  std::call_once(test_was_searched_, [&] {
    for (std::size_t i = 0; i < pairs.size() && !test_has_partners_; ++i)
      test_has_partners_ = pairs[i].split == "test" && pairs[i].partner != nullptr;
  });
  return !test_has_partners_;
}

std::vector<const FileTree::Entry*> visible_images(const FileTree& tree, std::string_view folder) {
  std::vector<const FileTree::Entry*> images;
  for (const FileTree::Entry& entry : tree.files_under(folder)) {
    if (has_image_name(entry.path) && !is_hidden(entry.path)) images.push_back(&entry);
  }
  return images;
}

bool read_side_file(const FileTree& tree, std::string_view path, const std::string& encoding, Sample& sample) {
  return read_into_record(tree, path, sample, [&](const std::string& absolute) {
    Text text = read_text(tree.source().open(absolute), max_record_bytes, encoding);
    report_encoding(sample.findings, text.encoding, path);
    sample.encoding = text.encoding;
    return std::move(text.utf8);
  });
}

bool read_xml_side_file(const FileTree& tree, std::string_view path, const std::string& encoding, Sample& sample) {
  return read_into_record(tree, path, sample, [&](const std::string& absolute) {
    return read_xml_text(tree.source(), absolute, max_record_bytes, encoding, sample.findings);
  });
}

void check_shared_stem(const FileTree& tree, std::string_view image, std::string_view side_file, Sample& sample) {
  const std::string_view stem = without_extension(image);
  for (const FileTree::Entry& other : tree.files_starting_with(std::string(stem) + ".")) {
    if (other.path == image || other.path == side_file || without_extension(other.path) != stem ||
        !has_image_name(other.path))
      continue;
    report(sample.findings, shared_stem, "the image shares {} with {}", quote(name_of(side_file)),
           quote(name_of(other.path)));
    return;
  }
}

void report_orphan(const FileTree& tree, std::string_view path, Findings& findings) {
  std::string_view stem = name_of(without_extension(path));
  if (has_image_name(stem)) stem = without_extension(stem);
  const auto alike = tree.with_stem(stem, 16);
  const auto image = std::ranges::find_if(alike, has_image_name);
  report(findings, orphan_label, "the file is an orphan, with no image{}",
         image == alike.end() ? "" : "; it may be meant for " + quote(*image))
      .at(path);
}

void report_skipped(std::string_view path, Findings& findings) {
  report(findings, skipped_extension, "the image is skipped because of its extension, .{}", extension_of(path))
      .about(path);
}

}  // namespace datavet
