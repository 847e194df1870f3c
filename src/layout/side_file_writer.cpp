#include "layout/side_file_writer.hpp"

#include <algorithm>

#include "layout/kept_encoding.hpp"
#include "util/file.hpp"
#include "util/path.hpp"

namespace datavet {

void SideFileWriter::add(const Sample& sample, const Verdict& verdict) {
  if (verdict.quarantined || std::ranges::count(sample.companions, sample.source) == 0) return;
  if (purpose_ == Purpose::fix && verdict.edits.empty() && std::ranges::none_of(verdict.findings, &Finding::repaired))
    return;
  write(sample.source, sample.source, apply_edits(sample.record, verdict.edits, sample.syntax));
}

void SideFileWriter::write(std::string_view source, std::string_view path, std::string_view text,
                           bool allows_mark) const {
  const std::string target = join_path(folder_, path);
  if (!path_within("", path) || is_file(target)) return;
  write_with_folders(target, text);
  // The text of an XML file has been made to declare UTF-8.
  if (extension_of(path) == "xml") return;
  restore_encoding(layout_.dataset.profile, layout_.tree->source(), layout_.tree->absolute(source), encoding_, target,
                   allows_mark);
}

}  // namespace datavet
