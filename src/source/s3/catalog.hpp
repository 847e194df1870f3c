#pragma once

#include <map>
#include <set>

#include <mutex>
#include "source/s3/requests.hpp"

namespace datavet::s3 {

/// What a bucket holds, as far as it has been asked for. One recursive listing answers for all that is below a folder,
/// and an answer never changes during a run. Paths are normalised s3:// URLs.
class Catalog {
 public:
  struct Item {
    std::uint64_t size = 0;
    std::int64_t modified = 0;
    bool is_folder = false;
    bool is_listed = false;  ///< A listing may give finer times than a request for one object does.
    bool was_read = false;
  };

  explicit Catalog(Requests& requests) : requests_(requests) {}

  /// Lists all that is below a folder, unless that is known.
  void learn(const std::string& folder);
  /// The names in a folder, each with whether it is a folder.
  std::vector<std::pair<std::string, bool>> children(const std::string& folder);
  /// Asks the server only about a path that is in no listed folder.
  std::optional<Item> find(const std::string& path, bool may_be_refused);

  void note_read(const std::string& path);
  /// Lists again, and throws if an object that was read is no longer the same. Arrow cannot make a read conditional.
  void require_unchanged();

 private:
  [[nodiscard]] bool is_listed(const std::string& path) const;
  void add(const std::string& path, const Item& item);

  Requests& requests_;
  std::mutex mutex_;
  std::map<std::string, Item> items_;
  std::set<std::string> absent_;
  std::vector<std::string> listed_folders_;
};

}  // namespace datavet::s3
