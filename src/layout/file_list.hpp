#pragma once

#include "layout/record_layout.hpp"

namespace datavet {

/// A layout whose samples are known from the listing of the folder alone.
class FileListLayout : public RecordLayout {
 public:
  bool next(Sample& sample) override;
  [[nodiscard]] double progress() const override;
  /// There is no manifest to clean, so clean/kept.txt lists the kept images.
  [[nodiscard]] std::unique_ptr<Sink> writer(const std::string& folder, Purpose purpose) const override;

 protected:
  /// Sets the layout's images, except those that the profile's loader skips because of their extension.
  void hold_pictures(const std::vector<const FileTree::Entry*>& pictures);
  [[nodiscard]] virtual std::size_t size() const = 0;

 private:
  std::size_t started_ = 0;
};

/// The files under a folder that have an image extension and are not hidden.
std::vector<const FileTree::Entry*> visible_images(const FileTree& tree, std::string_view folder = "");

/// Reads a small text file of a sample into its record, as UTF-8, and reports how it was saved. Returns false, with a
/// finding, if it cannot be read.
bool read_side_file(const FileTree& tree, std::string_view path, const std::string& encoding, Sample& sample);
/// The same for XML, which may be in any encoding that it declares.
bool read_xml_side_file(const FileTree& tree, std::string_view path, const std::string& encoding, Sample& sample);

/// Reports another image whose name differs only in its extension, and which therefore has the same label file.
void check_shared_stem(const FileTree& tree, std::string_view picture, std::string_view side_file, Sample& sample);

/// Reports a label or caption file that no image uses.
void report_orphan(const FileTree& tree, std::string_view path, Findings& findings);

/// Reports an image that the loader skips because of its extension.
void report_skipped(std::string_view path, Findings& findings);
extern const Rule skipped_extension;

}  // namespace datavet
