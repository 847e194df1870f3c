#pragma once

#include <string>

#include "layout/locate.hpp"
#include "loader/chat_dialect.hpp"
#include "model/dataset.hpp"

namespace datavet::chat {

/// Where the images of a row are.
struct Places {
  const FileTree& tree;
  const PathFrame& frame;
  /// An inline image gets a path in this folder, which lies inside the sample's source.
  std::string inline_folder;
  /// The images that the caller has already added, from columns that the dialect does not name.
  std::size_t embedded = 0;
};

/// Checks the conversation of a parsed row, and adds its images and boxes to the sample.
void read_row(const Dialect& dialect, const Places& places, Sample& sample);

/// Fits the dialect of a file to the profile's trainer, and reports what is wrong with it as a whole.
void settle_dialect(const Profile& profile, bool is_profile_named, const std::string& file, const std::string& split,
                    Dialect& dialect, Findings& findings);

/// What was recognised, for a person.
void describe(const Dialect& dialect, std::uint64_t max_tokens, std::vector<std::string>& traits);

}  // namespace datavet::chat
