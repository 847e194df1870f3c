#include "pipeline/ci/lfs.hpp"

#include "base/fail.hpp"
#include "base/file.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "layout/listing/file_tree.hpp"
#include "source/folder_source.hpp"

namespace datavet::ci {
namespace {

std::optional<std::string> lfs_object_in(const Source& source, const std::string& path) {
  const Source::Status status = source.stat(path);
  if (!status.is_file() || status.identity.size > largest_lfs_pointer || !source.may_read(path)) return std::nullopt;
  return lfs_object_named_in(source.open(path)->bytes_at(0, status.identity.size));
}

}  // namespace

std::optional<std::string> lfs_object_named_in(const std::string& text) {
  constexpr std::string_view key = "\noid sha256:";
  const std::size_t at = text.find(key);
  if (!text.starts_with("version https://git-lfs") || at == std::string::npos) return std::nullopt;
  std::string id = text.substr(at + key.size(), 64);
  id.resize(std::min(id.find_first_not_of("0123456789abcdef"), id.size()));
  id.resize(64, '0');
  return fmt::format("lfs/objects/{}/{}/{}", id.substr(0, 2), id.substr(2, 2), id);
}

std::optional<std::string> lfs_object_of(const std::string& path) { return lfs_object_in(*folder_source(), path); }

void refuse_pointers(const std::string& subject) {
  fail(
      "{} only Git LFS pointers, so this checkout has no data to check. Run `git lfs install && git lfs pull`; in "
      "GitHub Actions, give the checkout `lfs: true`",
      subject);
}

void refuse_pointed_index(const std::string& path) {
  const auto source = source_for(path);
  const auto refuse_if_pointer = [&](const std::string& file) {
    if (lfs_object_in(*source, file))
      refuse_pointers(fmt::format("files such as {} are", display_path(absolute_path(file))));
  };
  if (!source->is_folder(path)) return refuse_if_pointer(path);
  const FileTree tree(source, absolute_path(path));
  int left = 100;
  for (const FileTree::Entry& file : tree.files()) {
    const bool is_index =
        is_one_of(extension_of(file.path), {"jsonl", "json", "csv", "tsv", "yaml", "tar", "tgz", "gz"});
    if (!is_index || is_hidden(file.path)) continue;
    refuse_if_pointer(tree.absolute(file.path));
    --left;
    if (left == 0) return;
  }
}

}  // namespace datavet::ci
