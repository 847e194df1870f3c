#pragma once

#include <functional>

#include "layout/layout.hpp"

// Every file of a dataset is used, known to be harmless, or reported here.
namespace datavet {

/// Whether the file is harmless, or is a log that a downloader wrote beside its tar shard.
bool needs_no_reading(const FileTree& tree, const Holdings& held, std::string_view path);

/// Reports the folders that could not be listed.
void report_unlisted_folders(Layout& layout);

/// Reports a file or a folder of which some part, such as a column, was not read.
Finding& report_unread_part(std::string_view path, std::string_view what, Findings& findings);

struct UnreadFiles {
  std::vector<std::string_view> paths;
  /// The unread images that the layout should list, but does not.
  std::vector<std::string_view> unlisted_images;
  /// Findings about the other unread files, except those that the layout has already reported.
  Findings findings;
};

/// Accounts for every file, once it is known which ones the samples use.
UnreadFiles find_unread_files(const Layout& layout, const Settings& settings,
                              const std::function<bool(std::string_view)>& is_used);

}  // namespace datavet
