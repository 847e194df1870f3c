#include "layout/file_list.hpp"

#include "layout/text_faults.hpp"
#include "layout/xml_file.hpp"
#include "loader/differences.hpp"
#include "loader/loader.hpp"
#include "util/fail.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {

const Rule skipped_extension{{
    .id = "skipped-extension",
    .topic = Topic::files,
    .severity = Severity::off,
    .finds = "An image with an extension that the loader does not look for, such as .gif or .jfif.",
    .effect = "{loader} silently skips the image.",
    .cure = "Convert the image to JPEG or PNG.",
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

const Rule orphan_label{{
    .id = "orphan-label",
    .topic = Topic::files,
    .severity = Severity::warning,
    .finds = "A label or caption file that belongs to no image.",
    .effect = "The file is never read. If it is misnamed, its image is trained without it.",
    .cure = "Give the file the same name as its image, with the extension in lower case, or remove it.",
}};

class KeptList : public Sink {
 public:
  explicit KeptList(const std::string& folder) : file_(create_with_folders(join_path(folder, "kept.txt"))) {}

  void add(const Sample& sample, const Verdict& verdict) override {
    const std::string& path = sample.images.front().path;
    if (!verdict.quarantined && path.find_first_of("\r\n") == std::string::npos) file_.write(path + "\n");
  }
  void finish() override { file_.close(); }

 private:
  BufferedFile file_;
};

class NoWriter : public Sink {
  void add(const Sample& /*sample*/, const Verdict& /*verdict*/) override {}
  void finish() override {}
};

/// Whether a side file could not be read because of the file itself, rather than a problem with the machine.
bool is_at_fault(const Source& source, const std::string& path) {
  const Source::Status status = source.stat(path);
  if (!status.exists()) return status.error == ENOENT || status.error == ELOOP || status.error == EACCES;
  return !status.is_file() || status.identity.size > max_record_bytes || !source.may_read(path);
}

bool read_into_record(const FileTree& tree, std::string_view path, Sample& sample,
                      const std::function<std::string(const std::string&)>& read) {
  sample.source = path;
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

bool FileListLayout::next(Sample& /*sample*/) {
  if (started_ == size()) return false;
  ++started_;
  return true;
}

void FileListLayout::hold_pictures(const std::vector<const FileTree::Entry*>& pictures) {
  const bool may_skip = dataset.profile.reports(skipped_extension);
  for (const FileTree::Entry* picture : pictures) {
    if (may_skip && !takes_extension(dataset.profile, picture->path)) {
      report_skipped(picture->path, findings);
    } else {
      held.pictures.push_back(picture);
    }
  }
  if (!held.pictures.empty() || pictures.empty()) return;
  report(findings, skipped_images, "every image is skipped because of its extension")
      .advise("Convert the images to JPEG or PNG.");
}

double FileListLayout::progress() const { return static_cast<double>(started_) / std::max<double>(size(), 1); }

std::unique_ptr<Sink> FileListLayout::writer(const std::string& folder, Purpose purpose) const {
  if (purpose == Purpose::fix) return std::make_unique<NoWriter>();
  return std::make_unique<KeptList>(folder);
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
    return std::move(text.utf8);
  });
}

bool read_xml_side_file(const FileTree& tree, std::string_view path, const std::string& encoding, Sample& sample) {
  return read_into_record(tree, path, sample, [&](const std::string& absolute) {
    return read_xml_text(tree.source(), absolute, max_record_bytes, encoding, sample.findings);
  });
}

void check_shared_stem(const FileTree& tree, std::string_view picture, std::string_view side_file, Sample& sample) {
  const std::string_view stem = without_extension(picture);
  for (const FileTree::Entry& other : tree.files_starting_with(std::string(stem) + ".")) {
    if (other.path == picture || other.path == side_file || without_extension(other.path) != stem ||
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
  const auto picture = std::ranges::find_if(alike, has_image_name);
  report(findings, orphan_label, "the file is an orphan, with no image{}",
         picture == alike.end() ? "" : "; it may be meant for " + quote(*picture))
      .at(path);
}

void report_skipped(std::string_view path, Findings& findings) {
  report(findings, skipped_extension, "the image is skipped because of its extension, .{}", extension_of(path))
      .about(path);
}

}  // namespace datavet
