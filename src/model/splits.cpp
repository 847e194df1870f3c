#include "model/splits.hpp"

#include <array>

#include "base/path.hpp"
#include "base/text.hpp"

namespace datavet {
namespace {

constexpr std::string_view separators = "-._ 0123456789";

std::vector<std::string_view> words_of(std::string_view name) { return split_words(name, separators); }

void add_splits(std::string_view name, std::vector<std::string_view>& splits) {
  for (const std::string_view word : words_of(name)) {
    const std::string_view split = known_split(word);
    if (!split.empty() && std::ranges::count(splits, split) == 0) splits.push_back(split);
  }
}

}  // namespace

std::vector<std::string_view> splits_in_name(std::string_view name) {
  std::vector<std::string_view> splits;
  add_splits(name, splits);
  return splits;
}

std::vector<std::string_view> splits_in_folders(std::string_view path) {
  std::vector<std::string_view> splits;
  for (const std::string_view folder : split(parent_of(path), '/')) add_splits(folder, splits);
  return splits;
}

std::string split_by_folder(std::string_view path) {
  const auto splits = splits_in_folders(to_lower(path));
  return std::string(splits.empty() ? "" : splits.front());
}

std::string split_by_folder_or_name(std::string_view path) { return split_by_folder(std::string(path) + "/."); }

std::string split_by_whole_folder(std::string_view path) {
  for (const std::string_view folder : split(parent_of(path), '/')) {
    if (is_split_name(folder)) return split_by_folder_or_name(folder);
  }
  return {};
}

std::string with_capital_split_words(std::string_view path, std::size_t spared) {
  std::string changed(path);
  std::size_t seen = 0;
  for (const std::string_view name : split(path, '/')) {
    for (const std::string_view word : words_of(name)) {
      if (known_split(word).empty()) continue;
      ++seen;
      char& first_letter = changed[word.data() - path.data()];
      if (seen > spared) first_letter = static_cast<char>(first_letter - 'a' + 'A');
    }
  }
  return changed;
}

bool is_split_name(std::string_view name) {
  const std::string lower = to_lower(name);
  auto words = words_of(lower);
  std::erase_if(words, [](std::string_view word) {
    return is_one_of(word, {"set", "split", "data", "images", "seg", "dir"});
  });
  return words.size() == 1 && !known_split(words.front()).empty();
}

std::string split_called(std::string_view text) {
  const std::string_view known = known_split(to_lower(trim(text)));
  return std::string(known.empty() ? trim(text) : known);
}

std::string_view known_split(std::string_view word) {
  if (is_one_of(word, {"train", "training"})) return "train";
  if (is_one_of(word, {"validation", "valid", "dev", "val"})) return "validation";
  return is_one_of(word, {"test", "testing", "eval", "evaluation"}) ? "test" : "";
}

}  // namespace datavet
