#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "layout/layout.hpp"
#include "layout/manifest/writer.hpp"
#include "loader/chat_dialect.hpp"

namespace datavet::chat {

/// The files of conversations that make up a dataset.
struct Files {
  std::shared_ptr<const FileTree> tree;
  ManifestList manifests;
  std::vector<Dialect> dialects;  ///< One for each manifest.
  /// LLaMA-Factory's dataset_info.json files that describe some of them.
  std::set<std::string, std::less<>> descriptions;
  Findings findings;
};

/// Returns no manifests if the location holds no conversations about images.
Files find_files(Location& location);

}  // namespace datavet::chat
