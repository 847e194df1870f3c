#pragma once

#include <string>
#include <string_view>
#include <vector>

// The words that name splits, matched as Hugging Face matches them: in lower case, and bounded by '-', '.', '_', a
// space, a digit or the edge of the name.
namespace datavet {

/// The splits that the name has a word for: "train", "validation" or "test".
std::vector<std::string_view> splits_in_name(std::string_view name);

/// The same for all the folders of a path, its last name aside.
std::vector<std::string_view> splits_in_folders(std::string_view path);

/// The split that a file belongs to, going by its outermost folder that names one in any letter case; or empty.
std::string split_by_folder(std::string_view path);

/// The same, but only by a folder for which `is_split_name` holds, so that a class such as "freight_train" is no split.
std::string split_by_whole_folder(std::string_view path);

/// As `split_by_folder`, or else going by the file's own name, as in train.csv or instances_val2017.json.
std::string split_by_folder_or_name(std::string_view path);

/// Capitalises each word of the path that names a split, except for the first `spared` of them.
std::string with_capital_split_words(std::string_view path, std::size_t spared);

/// Whether the name is a split's word and nothing more, except for a number or a word such as "set": "val2017",
/// "test_set".
bool is_split_name(std::string_view name);

/// The name of the split that a cell or a flag means: "validation" for "Val", and any other text as it is.
std::string split_called(std::string_view text);

/// The split that one word names, such as "validation" for "val"; or empty. The text lasts as long as the program.
std::string_view known_split(std::string_view word);

}  // namespace datavet
