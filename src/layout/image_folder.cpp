#include "layout/image_folder.hpp"

#include <algorithm>
#include <span>

#include "model/splits.hpp"
#include "util/fail.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

/// The folders that the paths may start in, the likeliest first.
std::vector<std::string> possible_bases(const Source& source, const std::string& folder, std::string_view split) {
  std::vector<std::string> bases;
  const auto follows_every_link = [](std::string_view /*name*/) { return true; };
  const auto add_if_own = [&](const Source::Entry& entry) {
    if (entry.is_folder && (entry.name == split || split_by_folder_or_name(entry.name) == split))
      bases.push_back(join_path(folder, entry.name));
  };
  if (!split.empty()) {
    const int error = source.list(folder, follows_every_link, add_if_own);
    if (error != 0) fail("cannot list {}: {}", display_path(folder), describe_errno(error));
  }
  std::ranges::sort(bases);
  bases.push_back(folder);
  // The paths may begin with the folder's own name.
  bases.emplace_back(parent_of(folder));
  return bases;
}

}  // namespace

std::string image_folder(const FileTree& tree, const Settings& settings) {
  if (!tree.source().is_folder(settings.images)) fail("--images: {} is not a folder", display_path(settings.images));
  return tree.relative(settings.images);
}

PathFrame frame_in_image_folder(const FileTree& tree, const Settings& settings, std::string_view split,
                                const std::vector<std::string>& paths) {
  constexpr std::size_t enough = 20;
  const auto some = std::span(paths).first(std::min(paths.size(), enough));
  const std::vector<std::string> suffixes =
      std::ranges::any_of(some, has_image_name)
          ? std::vector<std::string>{""}
          : std::vector<std::string>{".jpg", ".png", ".jpeg", ".JPG", ".JPEG", ".tif", ".tiff", ".bmp", ".webp"};
  PathFrame best{.base = image_folder(tree, settings), .is_chosen = true};
  std::ptrdiff_t most = 0;
  for (const std::string& base : possible_bases(tree.source(), settings.images, split)) {
    for (const std::string& suffix : suffixes) {
      const auto found = std::ranges::count_if(some, [&](const std::string& path) {
        const std::string file = normalise_path(join_path(base, replace_all(path, "\\", "/") + suffix));
        return path_within(settings.images, file) && tree.source().is_file(file);
      });
      if (found <= most) continue;
      most = found;
      best = {tree.relative(base), suffix, true};
    }
  }
  return best;
}

}  // namespace datavet
