#include "shard/stamp.hpp"

#include <array>

#include "util/file_identity.hpp"
#include "util/hash.hpp"
#include "util/wire.hpp"

namespace datavet::shard {

Stamp stamp_of(const FileTree& tree, std::string_view path, Moment unchanged_since) {
  // Two changes within a tick of the file system's clock get the same time.
  constexpr std::chrono::seconds longest_tick(2);
  const FileIdentity identity = tree.stat(path).identity;
  // The change time is 0 for a missing file, and in a source that has no such times.
  const std::chrono::nanoseconds changed(identity.changed);
  if (identity.changed == 0 || changed > unchanged_since.time_since_epoch() - longest_tick) return no_stamp;
  // The device is left out, since each machine has its own number for a network file system.
  return hash64(wire::encode(std::array{identity.inode, identity.size}) +
                wire::encode(std::array{identity.modified, identity.changed}));
}

Stamp stamp_of_archives(const Layout& layout, Moment unchanged_since) {
  if (layout.held.kind != Holdings::Kind::shards && layout.held.kind != Holdings::Kind::tables) return no_stamp;
  Stamp all = no_stamp;
  for (const std::string& archive : layout.held.index_files) {
    const Stamp stamp = stamp_of(*layout.tree, archive, unchanged_since);
    if (stamp == no_stamp) return no_stamp;
    all = hash64(archive + wire::encode(stamp), all);
  }
  return all;
}

}  // namespace datavet::shard
