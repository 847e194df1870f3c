#pragma once

#include <memory>
#include <string>

#include "listing/file_tree.hpp"
#include "loader/holdings.hpp"
#include "model/dataset.hpp"
#include "model/sample.hpp"
#include "settings/settings.hpp"

namespace datavet {

enum class Purpose : std::uint8_t {
  check,  ///< clean/ is for the user.
  fix,    ///< Each file in it is to take the place of the dataset's own, and those that do not change may be left out.
};

/// Writes clean/ in the layout's own format.
class CleanWriter {
 public:
  virtual ~CleanWriter() = default;
  /// Is given every sample, in input order.
  virtual void add(const Sample& sample, const Verdict& verdict) = 0;
  virtual void finish() = 0;
};

/// One of `count` parts of a dataset.
struct Share {
  std::uint64_t index = 0;
  std::uint64_t count = 1;

  [[nodiscard]] bool has(std::uint64_t number) const { return number % count == index; }
};

/// An opened dataset.
class Layout {
 public:
  virtual ~Layout() = default;

  /// Fills a new Sample with the next record; false after the last. This is the serial step, so it does little.
  virtual bool next(Sample& sample) = 0;
  /// Parses the record and finds its files. Many threads call it at once.
  virtual void complete(Sample& sample) const = 0;
  /// The share of the records that `next` has passed, from 0 to 1.
  [[nodiscard]] virtual double progress() const = 0;
  [[nodiscard]] virtual std::unique_ptr<CleanWriter> writer(const std::string& folder, Purpose purpose) const = 0;
  /// Whether a loader made this file from the others, so that a fix would leave it stale.
  [[nodiscard]] virtual bool is_derived(std::string_view /*path*/) const { return false; }

  /// Set before the first `next`. Only a layout that `is_shared_by_part` heeds it; the others give every sample.
  Share share;
  /// Whether a record can be reached only by reading all those before it in its part, images included.
  bool is_shared_by_part = false;
  /// Whether `complete` reads a file for each sample, and so may wait on storage.
  bool completes_from_files = false;
  Dataset dataset;
  Holdings held;
  std::shared_ptr<const FileTree> tree;
  /// About whole files or the whole dataset. Complete once `next` has returned false.
  Findings findings;
};

/// What the user pointed at.
class Location {
 public:
  Location(std::shared_ptr<const Source> source, const std::string& given, const Settings& chosen);

  [[nodiscard]] const Source& source() const { return *source_; }
  /// The listing of a folder, shared by the layouts that look at it in turn.
  std::shared_ptr<const FileTree> tree(const std::string& root);

  const Settings& settings;
  std::string path;    ///< Absolute.
  std::string folder;  ///< `path`, or the folder that holds it.
  bool is_file = false;

 private:
  std::shared_ptr<const Source> source_;
  std::shared_ptr<const FileTree> last_tree_;
};

/// Recognises the layout, unless the settings name it. Throws an Error that says what was looked for.
std::unique_ptr<Layout> open_dataset(const std::string& path, const Settings& settings);
/// The same for a path in a source that the caller has chosen.
std::unique_ptr<Layout> open_dataset(std::shared_ptr<const Source> source, const std::string& path,
                                     const Settings& settings);

}  // namespace datavet
