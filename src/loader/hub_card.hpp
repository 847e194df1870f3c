#pragma once

#include <string>
#include <utility>
#include <vector>

#include "listing/file_tree.hpp"
#include "model/finding.hpp"
#include "parse/value.hpp"

// The metadata files of a Hugging Face repository, read as the loader reads them.
namespace datavet::hub {

/// A JSON or YAML file, or the YAML at the top of README.md.
struct Document {
  std::string path;
  std::string text;  ///< The whole file.
  Value value;       ///< Absent if the file is absent or unreadable. Its spans count from the start of `text`.

  [[nodiscard]] bool is_json() const { return path.ends_with(".json"); }
};

/// The name of each split, with its glob patterns.
using SplitPatterns = std::vector<std::pair<std::string, std::vector<std::string>>>;

/// An entry of `configs`.
struct Config {
  std::string name;
  std::string data_dir;
  SplitPatterns data_files;  ///< Empty if the loader guesses.
  Value features;
};

/// An entry of `dataset_info`, or of the older dataset_infos.json.
struct Info {
  std::string config;
  std::size_t document = 0;  ///< A position in `Card::documents`.
  Value value;
  bool is_overridden = false;  ///< A later document describes the same configuration.
};

struct Card {
  std::vector<Document> documents;
  std::string configs_path;
  std::vector<Config> configs;
  std::vector<Info> infos;
};

/// README.md up to the end of its YAML, with the opening line blanked so that positions stay. Empty if it has none.
std::string front_matter(std::string_view text);

/// Reads README.md, .huggingface.yaml and dataset_infos.json in `folder`. What is reported as unreadable is left out.
Card read_card(const FileTree& tree, const std::string& folder, Findings& findings);

/// Reads a JSON or YAML file that holds an object, and reports it if it is unreadable.
Document read_document(const FileTree& tree, const std::string& path, Findings& findings);

void report_unreadable(Findings& findings, const std::string& path, const std::string& cause, std::uint64_t line = 0);

/// Whether the loader accepts the name for a split.
bool is_valid_split(std::string_view name);

}  // namespace datavet::hub
