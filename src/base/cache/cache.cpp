#include "base/cache/cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <iterator>
#include <utility>

#include "base/cache/database.hpp"
#include "base/descriptor.hpp"
#include "base/fail.hpp"
#include "base/file.hpp"
#include "base/machine.hpp"
#include "base/path.hpp"

namespace datavet::cache {
namespace {

/// How many milliseconds a run that has other work to do waits for another run to unlock the file.
constexpr int short_lock_timeout = 100;

std::int64_t this_hour() {
  return std::chrono::duration_cast<std::chrono::hours>(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::int64_t row_key(const Digest& key) { return static_cast<std::int64_t>(key.low); }

/// A row's key is the low half of the digest. The high half seeds the checksum of the value, so all of it is checked.
std::string checksum(const Digest& key, std::string_view value) {
  const std::uint64_t sum = hash64(value, key.high);
  return {reinterpret_cast<const char*>(&sum), sizeof sum};
}

std::optional<std::string> verified_value(const Digest& key, std::string_view stored) {
  const std::string_view value = stored.substr(std::min(stored.size(), sizeof(std::uint64_t)));
  return stored.starts_with(checksum(key, value)) ? std::optional<std::string>(value) : std::nullopt;
}

/// The cache holds thumbnails and names from every dataset that was checked, so only its owner may read it. SQLite
/// gives its journal the same mode. Returns false if the file is another user's.
bool make_private(const std::string& path) {
  const Descriptor created(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || (status.st_mode & (S_IRWXG | S_IRWXO)) == 0) return true;
  return chmod(path.c_str(), status.st_mode & S_IRWXU) == 0 || status.st_uid == geteuid();
}

}  // namespace

std::string folder_or_default(const std::string& chosen) {
  return chosen.empty() ? xdg_folder("XDG_CACHE_HOME", ".cache") : chosen;
}

Cache::Cache(const std::string& folder, std::uint64_t size_limit) : size_limit_(size_limit) {
  if (folder.empty()) return;
  try {
    make_folders(folder);
    path_ = join_path(folder, file_name);
    open();
  } catch (const Error& error) {
    trouble_ = error.what();
  }
}

Cache::~Cache() {
  try {
    flush();
  } catch (const std::exception&) {
    return;  // Only the next run's speed is lost.
  }
}

void Cache::open() {
  if (!make_private(path_)) writable_ = false;
  try {
    database_ = std::make_unique<Database>(path_);
    database_->wait_for_locks(short_lock_timeout);
  } catch (const DatabaseError& error) {
    give_up_on(error);
  }
}

void Cache::give_up_on(const DatabaseError& error) {
  database_.reset();
  if (error.cause == DatabaseError::Cause::damaged && !replaced_) {
    replaced_ = true;
    // Remove the journal first. Once the database is removed, another run may create a new one with its own journal.
    unlink((path_ + "-journal").c_str());
    if (unlink(path_.c_str()) == 0) return open();
  }
  trouble_ = fmt::format("cannot use {}: {}", path_, error.what());
}

void Cache::remember(const Digest& key, const std::string& value) {
  constexpr std::size_t most_bytes = 16 << 20;
  constexpr std::size_t overhead = 100;
  recent_bytes_ += value.size() + overhead;
  if (recent_bytes_ > most_bytes) {
    recent_.clear();
    recent_bytes_ = 0;
  }
  recent_[key] = value;
}

std::vector<std::optional<std::string>> Cache::get(std::span<const Digest> keys) {
  std::vector<std::optional<std::string>> values(keys.size());
  {
    const std::lock_guard lock(memory_mutex_);
    for (std::size_t i = 0; i < keys.size() && !recent_.empty(); ++i) {
      if (const auto found = recent_.find(keys[i]); found != recent_.end()) values[i] = found->second;
    }
  }
  // A run that has found nothing in the file for a second is unlikely to find these, so it does not wait for a save.
  if (is_saving_after_misses_ || std::ranges::all_of(values, &std::optional<std::string>::has_value)) return values;
  Entries stale;
  read_from_file(keys, values, stale);
  // Saving a row again marks it as recently used, which protects it from eviction.
  if (!stale.empty()) save_later(std::move(stale));
  return values;
}

void Cache::read_from_file(std::span<const Digest> keys, std::vector<std::optional<std::string>>& values,
                           Entries& stale) {
  const std::lock_guard lock(file_mutex_);
  if (!database_) return;
  try {
    const std::int64_t yesterday = this_hour() - 24;
    database_->transact(false, [&] {
      for (std::size_t i = 0; i < keys.size(); ++i) {
        auto& value = values[i];
        const auto row = value ? std::nullopt : database_->get(row_key(keys[i]));
        if (!row) continue;
        value = verified_value(keys[i], row->value);
        if (!value) continue;
        has_hit_since_save_ = true;
        if (row->used < yesterday) stale.emplace_back(keys[i], *value);
      }
    });
  } catch (const DatabaseError& error) {
    if (error.cause != DatabaseError::Cause::busy) give_up_on(error);
  }
}

void Cache::put(const Digest& key, const std::string& value) {
  {
    const std::lock_guard lock(memory_mutex_);
    remember(key, value);
  }
  save_later({{key, value}});
}

void Cache::save_later(Entries entries) {
  if (!is_lasting()) return;
  {
    const std::lock_guard lock(memory_mutex_);
    std::ranges::move(entries, std::back_inserter(unsaved_));
    // Save every second, so that a run that is killed loses little work.
    const auto now = std::chrono::steady_clock::now();
    if (now - saved_at_ < std::chrono::seconds(1)) return;
    saved_at_ = now;
  }
  save(short_lock_timeout);
}

void Cache::flush() { save(5000); }

void Cache::save(int lock_timeout_milliseconds) {
  const std::lock_guard lock(file_mutex_);
  Entries entries;
  {
    const std::lock_guard memory_lock(memory_mutex_);
    entries.swap(unsaved_);
  }
  if (!database_ || !writable_ || entries.empty()) return;
  is_saving_after_misses_ = !std::exchange(has_hit_since_save_, false);
  bool worth_keeping = false;
  try {
    std::ranges::sort(entries, {}, [](const auto& entry) { return row_key(entry.first); });
    database_->wait_for_locks(lock_timeout_milliseconds);
    database_->transact(true, [&, hour = this_hour()] {
      for (const auto& [key, value] : entries) database_->put(row_key(key), hour, checksum(key, value) + value);
      database_->shrink_to(size_limit_);
    });
  } catch (const DatabaseError& error) {
    worth_keeping = error.cause != DatabaseError::Cause::other && entries.size() < 50'000;
    if (error.cause == DatabaseError::Cause::damaged) give_up_on(error);
    if (error.cause == DatabaseError::Cause::other) {
      writable_ = false;
      trouble_ = fmt::format("cannot write {}: {}", path_, error.what());
    }
  }
  is_saving_after_misses_ = false;
  if (database_) database_->wait_for_locks(short_lock_timeout);
  const std::lock_guard memory_lock(memory_mutex_);
  if (worth_keeping) std::ranges::move(entries, std::back_inserter(unsaved_));
  saved_at_ = std::chrono::steady_clock::now();
}

std::string Cache::trouble() {
  const std::lock_guard lock(file_mutex_);
  return trouble_;
}

Usage usage_of(const std::string& folder) {
  const std::string path = join_path(folder, file_name);
  if (!is_file(path)) return {.entries = 0};
  Usage usage{.bytes = File::open(path).size()};
  try {
    usage.entries = Database(path).rows();
  } catch (const DatabaseError&) {
    usage.entries.reset();
  }
  return usage;
}

void clear(const std::string& folder) {
  const std::string path = join_path(folder, file_name);
  for (const std::string& file : {path, path + "-journal"}) {
    if (unlink(file.c_str()) != 0 && errno != ENOENT) fail_errno("remove", file);
  }
}

}  // namespace datavet::cache
