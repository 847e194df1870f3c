#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace datavet::ci {

inline constexpr std::uint64_t largest_lfs_pointer = 1024;

/// If the text is a Git LFS pointer, where under .git its object would be.
std::optional<std::string> lfs_object_named_in(const std::string& text);
/// The same for a file.
std::optional<std::string> lfs_object_of(const std::string& path);

/// Throws an Error that says that the LFS objects have not been fetched. `subject` starts the sentence, and ends in
/// "are".
[[noreturn]] void refuse_pointers(const std::string& subject);

/// Calls `refuse_pointers` if the path is a pointer or is a folder that has one in place of a manifest or a shard.
void refuse_pointed_index(const std::string& path);

}  // namespace datavet::ci
