#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "layout/listing/file_tree.hpp"
#include "layout/reading.hpp"
#include "model/finding.hpp"
#include "model/sample.hpp"
#include "model/settings/settings.hpp"
#include "model/sink.hpp"
#include "source/source.hpp"

namespace datavet {

/// The share of a dataset that one of `count` shard tasks reads.
struct Share {
  std::uint64_t index = 0;
  std::uint64_t count = 1;

  [[nodiscard]] bool has(std::uint64_t number) const { return number % count == index; }
};

/// Samples that can be read without those of any other part, such as a tar file. Several parts are read at once, and
/// each by one thread at a time.
class Part {
 public:
  virtual ~Part() = default;

  /// Fills an empty Sample with the next record, and sets its `index` to the record's position in the part. Returns
  /// false after the last record. Work that can run in parallel is left to `Layout::complete`.
  virtual bool next(Sample& sample) = 0;
  /// The fraction of the part that has been read, from 0 to 1.
  [[nodiscard]] virtual double progress() const = 0;

  /// The part's position in input order, among the parts of all shares.
  std::uint32_t number = 0;
  /// How much work it is, compared with the other parts.
  std::uint64_t weight = 1;
  /// The position in its file after its last sample, if it ends before the file does.
  std::uint64_t end = UINT64_MAX;
  /// For a part of a container: that file, its position among the layout's, and all else that decides how the part
  /// is read from the file's bytes. The samples of such a part can be kept in the cache.
  std::string container_path;
  std::uint32_t container_number = 0;
  Digest reading_digest;
  /// Findings about the part as a whole. They are complete once `next` has returned false.
  Findings findings;
};

enum class Purpose : std::uint8_t {
  check,  ///< clean/ is for the user.
  fix,    ///< The files will replace the dataset's own. Unchanged files may be left out.
};

/// Where a fix leaves the new bytes of repaired members, under their paths, before the writer for `folder` finishes.
inline std::string repaired_members_folder(const std::string& folder) { return folder + "-members"; }

using Parts = std::vector<std::unique_ptr<Part>>;

/// Where and why the kept samples are written.
struct WriteRequest {
  std::string folder;
  Purpose purpose = Purpose::check;
  /// All that was found about whole files, whether or not its rule is on. A file that could not be read to its end is
  /// never written again.
  const Findings& found;
};

/// Indentation and the kind of line break do not count.
std::uint64_t hash_of_record(std::string_view record);

/// A reading that has been opened. It does not change, and its samples can be read any number of times.
class Layout : public Reading {
 public:
  Layout(Reading reading, const Settings& settings);
  Layout(const Layout&) = delete;
  Layout& operator=(const Layout&) = delete;
  virtual ~Layout() = default;

  /// Divides a share of the samples into parts, in input order.
  [[nodiscard]] virtual Parts parts(Share share) const = 0;
  /// A part that comes to this sample as soon as the format allows.
  [[nodiscard]] virtual std::unique_ptr<Part> part_with(const Locator& locator) const = 0;
  /// Parses the record and finds its files. Many threads call it at once.
  virtual void complete(Sample& sample) const = 0;
  /// A sink that writes the kept samples in the layout's own format, with the repairs that the judge has accepted.
  [[nodiscard]] virtual std::unique_ptr<Sink> writer(const WriteRequest& request) const = 0;

  /// Whether a loader generated this file from the others, so that a fix would leave it stale.
  [[nodiscard]] virtual bool is_derived(std::string_view /*path*/) const { return false; }
  /// Whether an index file that is not part of this dataset may use the same images.
  [[nodiscard]] virtual bool shares_images() const { return dataset.is_one_of_several; }
  /// How many bytes of a damaged file are lost if a fix writes it again.
  [[nodiscard]] virtual std::uint64_t unreadable_bytes(const std::string& /*path*/, const Findings& /*found*/) const {
    return 0;
  }

  const std::string encoding;  ///< What --encoding names.
  const std::string split_column;
  /// Whether `complete` reads a file for each sample, and so may wait on storage.
  bool completes_from_files = false;

  /// A bound on the parts that are read at once, besides --jobs.
  unsigned most_open_parts = UINT_MAX;
  /// What was found about whole files or the whole dataset while it was opened. Its parts find more.
  Findings findings;
};

/// Measures one image in a worker process. For a mask, it counts the values.
using ImageProbe = std::function<image::Facts(const FileTree& tree, std::string_view path, bool as_mask)>;

/// The file or folder that the user asked to check.
class Location {
 public:
  Location(std::shared_ptr<const Source> source, const std::string& given, const Settings& chosen,
           ImageProbe probe = {});
  /// The same place and listing under other settings, to try whether a flag would work.
  Location(const Location& same, const Settings& chosen);

  [[nodiscard]] const Source& source() const { return *source_; }
  /// The listing of a folder, shared by the layouts that look at it in turn.
  std::shared_ptr<const FileTree> tree(const std::string& root);
  /// The listing that was asked for last; null if none was.
  [[nodiscard]] const FileTree* last_tree() const { return last_tree_.get(); }

  /// The facts of an image, for a detector that looks at a few. They are empty where there is no probe.
  const image::Facts& facts_of(const FileTree& tree, std::string_view image, bool as_mask);

  /// Calls `read` only the first time for each key, so that a detector and its engine share their slow work.
  template <class T>
  T& once(const std::string& key, const std::function<T()>& read) {
    std::shared_ptr<void>& kept = evidence_[key];
    if (!kept) kept = std::make_shared<T>(read());
    return *static_cast<T*>(kept.get());
  }

  const Settings& settings;
  std::string path;    ///< Absolute.
  std::string folder;  ///< `path`, or the folder that holds it.
  bool is_file = false;

 private:
  std::shared_ptr<const Source> source_;
  ImageProbe probe_;
  std::shared_ptr<const FileTree> last_tree_;
  std::map<std::string, std::shared_ptr<void>> evidence_;
};

struct LayoutFormat {
  std::string_view names;  ///< For --layout, with spaces between them.
  std::string_view looks_for;
  /// Says how the location is read in this format, if it can be. It reports nothing, and changes nothing.
  std::optional<Reading> (*detect)(Location&);
  /// Gives the reading to an engine, and reports what is wrong with the dataset's files as a whole.
  std::unique_ptr<Layout> (*open)(Reading, Location&);
};

/// In the order in which they are tried, from the most specific to the most general.
std::span<const LayoutFormat> all_formats();

/// Takes the reading that explains the files best, unless the settings name the layout. Throws an Error that says what
/// was looked for.
std::unique_ptr<Layout> open_dataset(const std::shared_ptr<const Source>& source, const std::string& path,
                                     const Settings& settings, const ImageProbe& probe = {},
                                     std::span<const LayoutFormat> formats = all_formats());

/// Whether --layout with this name would find labels for images that exist.
bool can_be_read_as(const Location& location, std::string_view layout);

/// Reads the parts of a layout one after the other, for callers that need the samples in input order.
class SampleReader {
 public:
  explicit SampleReader(const Layout& layout, Share share = {}) : parts_(layout.parts(share)) {}

  /// Fills an empty Sample, which `Layout::complete` has yet to finish. Returns false after the last.
  bool next(Sample& sample);

  Findings findings;  ///< Of the parts that are finished.

 private:
  Parts parts_;
  std::size_t part_ = 0;
  std::uint64_t index_ = 0;
};

/// Returns one ImageFile for each reference. An embedded image comes with its bytes. An ordinary file is left for the
/// caller to read straight into shared memory.
///
/// To reach an embedded image, the data before it may have to be read. Reading stops after `budget` bytes in total, and
/// the images that were not reached are marked `missing`.
std::vector<ImageFile> fetch_images(const Layout& layout, const std::vector<ImageRef>& refs, std::uint64_t budget);

/// A part with the samples of each index file, whose numbers are `counts`. It sets only their positions, and takes
/// every Nth of them for a share.
std::unique_ptr<Part> counted_part(std::vector<std::uint64_t> counts, Share share);
/// The same with only one of the samples.
std::unique_ptr<Part> part_of_one(const Locator& locator);
Parts as_parts(std::unique_ptr<Part> only);

}  // namespace datavet
