#pragma once

#include <string>

#include "util/file.hpp"

// File operations that never leave a file half written under its real name. A symbolic link is handled as itself.
namespace datavet::fix {

bool exists(const std::string& path);

/// Stands for a file's bytes, a link's target, or the kind of anything else.
std::string fingerprint(const std::string& path);

/// Copies a regular file, following links, with its permissions and times. Shares its blocks where the file system
/// can; with `only_shared`, makes no other copy. Returns whether it made one.
bool copy_file(const std::string& from, const std::string& to, bool only_shared = false);

/// Moves a file to a name that is free, making the folders above it. Between file systems, the copy is on disk
/// before the original goes, so a kill can leave both, and a temporary file that `remove_leftover` knows.
void move_file(const std::string& from, const std::string& to);
void remove_leftover(const std::string& destination);

void remove_file(const std::string& path);
/// Only for folders that hold nothing but datavet's own work.
void remove_tree(const std::string& folder);

/// Waits until all that has been written to a folder's file system is on disk.
void sync_files(const std::string& folder);

/// Keeps other runs of fix and undo away for as long as it lives. Throws an Error if one is there.
Descriptor lock_folder(const std::string& folder);

}  // namespace datavet::fix
