#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/hash.hpp"

namespace datavet::cache {

class Database;
struct DatabaseError;

/// The database's name in a cache folder. Change it whenever the schema changes.
inline constexpr std::string_view file_name = "facts-1.sqlite";

/// Returns `chosen`, or the folder under XDG_CACHE_HOME if that is empty.
std::string folder_or_default(const std::string& chosen);

/// A key-value store that is kept between runs. It never fails and never returns a wrong value: any problem with its
/// file is a cache miss. Keys whose `low` halves are close are stored together, and so are quicker to use together. Any
/// number of threads and processes may use it.
class Cache {
 public:
  /// With an empty folder, it remembers only some recent values of this run.
  Cache(const std::string& folder, std::uint64_t size_limit);
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;
  /// Saves what is not yet saved, so an interrupted run keeps its work.
  ~Cache();

  std::vector<std::optional<std::string>> get(std::span<const Digest> keys);
  void put(const Digest& key, const std::string& value);
  /// Saves what is not yet saved.
  void flush();

  /// Whether values outlive the run.
  [[nodiscard]] bool is_lasting() const { return !path_.empty(); }
  /// Why the file is not being used, or not being written; empty if all is well.
  [[nodiscard]] std::string trouble();

 private:
  struct DigestHash {
    std::size_t operator()(const Digest& digest) const { return digest.low; }
  };

  using Entries = std::vector<std::pair<Digest, std::string>>;

  void open();
  void give_up_on(const DatabaseError& error);
  void remember(const Digest& key, const std::string& value);
  /// Fills in the values that are missing. `stale` gets those that have not been used for a day.
  void read_from_file(std::span<const Digest> keys, std::vector<std::optional<std::string>>& values, Entries& stale);
  void save_later(Entries entries);
  void save(int lock_timeout_milliseconds);

  std::string path_;
  std::uint64_t size_limit_;
  std::atomic<bool> is_saving_after_misses_ = false;

  std::mutex file_mutex_;  ///< For this group of members. A thread that needs both mutexes takes this one first.
  std::unique_ptr<Database> database_;
  bool writable_ = true;
  bool replaced_ = false;
  bool has_hit_since_save_ = false;
  std::string trouble_;

  std::mutex memory_mutex_;
  std::unordered_map<Digest, std::string, DigestHash> recent_;
  std::size_t recent_bytes_ = 0;
  Entries unsaved_;
  std::chrono::steady_clock::time_point saved_at_ = std::chrono::steady_clock::now();
};

struct Usage {
  std::uint64_t bytes = 0;
  std::optional<std::uint64_t> entries;  ///< Nothing if the file cannot be read.
};

Usage usage_of(const std::string& folder);

/// Removes the cache's own files from the folder. Throws an Error if it cannot.
void clear(const std::string& folder);

}  // namespace datavet::cache
