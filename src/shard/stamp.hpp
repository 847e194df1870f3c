#pragma once

#include <chrono>
#include <cstdint>

#include "layout/layout.hpp"

// A stamp lets the merge see that a file is the one that a shard read, without reading it again.
namespace datavet::shard {

/// A hash of a file's inode number, size, modification time and change time.
using Stamp = std::uint64_t;
using Moment = std::chrono::system_clock::time_point;

/// Means that the file has to be read again.
inline constexpr Stamp no_stamp = 0;

/// Returns `no_stamp` unless the file's last change was at least two seconds before `unchanged_since`.
Stamp stamp_of(const FileTree& tree, std::string_view path, Moment unchanged_since = Moment::max());

/// One stamp for all the tar, Parquet or Arrow files of a layout. It is `no_stamp` if the images are files of their
/// own.
Stamp stamp_of_archives(const Layout& layout, Moment unchanged_since = Moment::max());

}  // namespace datavet::shard
