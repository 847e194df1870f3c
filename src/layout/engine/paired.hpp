#pragma once

#include "layout/engine/writer.hpp"
#include "layout/layout.hpp"

// The engine of paired files: each image has a file of its own, and may have a partner, such as a label file, a caption
// or a mask. A format says which files belong together, and parses the partner.
namespace datavet {

/// A text file that says which samples a split has, with one on each line.
struct SplitList {
  static constexpr std::uint32_t no_pair = UINT32_MAX;

  struct Line {
    std::string_view text;
    std::uint32_t number = 0;
    std::uint32_t pair = no_pair;  ///< The sample that it names. The line goes if that sample does.
    /// Another list gave that sample. The line stays as long as some split keeps the image.
    bool is_repeat = false;
  };

  /// What a line becomes if the judge accepts the rule's finding about the list. An empty text removes the line.
  struct Repair {
    const Rule* rule = nullptr;
    std::string text;
  };

  /// Reports how the file was saved.
  SplitList(const FileTree& tree, std::string_view relative, const std::string& fallback_encoding, Findings& findings);

  /// What the line says once it is repaired.
  [[nodiscard]] std::string_view meaning_of(const Line& line) const;

  std::string path;  ///< From the root.
  std::shared_ptr<const Text> content;
  std::vector<Line> lines;
  std::map<std::uint32_t, Repair> repairs;  ///< By the number of the line.
};

class PairedLayout : public Layout {
 public:
  PairedLayout(Reading reading, const Settings& settings) : Layout(std::move(reading), settings) {}

  [[nodiscard]] Parts parts(Share share) const final { return as_parts(counted_part({pairs.size()}, share)); }
  [[nodiscard]] std::unique_ptr<Part> part_with(const Locator& locator) const final { return part_of_one(locator); }
  void complete(Sample& sample) const final;
  [[nodiscard]] std::unique_ptr<Sink> writer(const WriteRequest& request) const override;

  std::vector<SplitList> lists;

 protected:
  /// Reads the partner into a sample that has the pair's image and split already.
  virtual void parse(const Pair& pair, Sample& sample) const = 0;

  /// Reports and leaves out the images that the profile's loader skips because of their extension.
  void drop_skipped_images();
  /// Makes the lists index files of the dataset. Call it once the pairs and the lists are final.
  void index_lists();
  /// For a sample without a partner: makes the line that names it its source. Returns that line, if there is one.
  std::optional<std::string_view> place_at_listing(Sample& sample) const;
  // These add the images of a sample after its first, and report those that are missing.
  void add_mask(const Pair& pair, Sample& sample) const;
  void add_target(const Pair& pair, Sample& sample) const;
  void add_further_images(const Pair& pair, Sample& sample) const;
  /// Whether the sample lacks its partner on purpose, since it is in a test split that has none at all.
  [[nodiscard]] bool may_lack_partner(const Sample& sample) const;

 private:
  /// For each pair, the list and the line that gave it. It is empty if there are no lists.
  std::vector<std::pair<const SplitList*, std::uint32_t>> listings_;
  mutable std::once_flag test_was_searched_;
  mutable bool test_has_partners_ = false;
};

/// Writes the text partner of each kept sample, and the lists, with their repairs. A fix writes only what changes.
/// Where the partners are no text, clean/kept.txt lists the kept images.
class PairWriter : public Writer {
 public:
  PairWriter(const PairedLayout& layout, const WriteRequest& request);
  void add(const Sample& sample, const Verdict& verdict) override;
  void finish() override;

 protected:
  /// Where the sample's partner goes.
  [[nodiscard]] virtual std::string path_for(const Sample& sample, const Verdict& /*verdict*/) const {
    return sample.origin.source;
  }
  /// Does nothing if the file has been written already, or lies outside the root.
  void write_text(std::string_view path, std::string_view text, const Encoding& encoding) const;

 private:
  void write_list(const SplitList& list, const std::set<Pair>& lost) const;

  const PairedLayout& layout_;
  std::optional<BufferedFile> kept_images_;
  std::vector<bool> is_dropped_;
};

/// The `open` of a format that needs only a function to parse a partner file.
template <void (*parse_partner)(const Layout&, const Pair&, Sample&)>
std::unique_ptr<Layout> open_paired(Reading reading, Location& location) {
  struct Paired : PairedLayout {
    using PairedLayout::PairedLayout;
    void parse(const Pair& pair, Sample& sample) const override { parse_partner(*this, pair, sample); }
  };
  auto layout = std::make_unique<Paired>(std::move(reading), location.settings);
  layout->completes_from_files = true;
  return layout;
}

/// The files under a folder that have an image extension and are not hidden.
std::vector<const FileTree::Entry*> visible_images(const FileTree& tree, std::string_view folder = "");

/// Reads a small text file of a sample into its record, as UTF-8, and reports how it was saved. Returns false, with a
/// finding, if it cannot be read.
bool read_side_file(const FileTree& tree, std::string_view path, const std::string& encoding, Sample& sample);
/// The same for XML, which may be in any encoding that it declares.
bool read_xml_side_file(const FileTree& tree, std::string_view path, const std::string& encoding, Sample& sample);

/// Reports another image whose name differs only in its extension, and which therefore has the same label file.
void check_shared_stem(const FileTree& tree, std::string_view image, std::string_view side_file, Sample& sample);

/// Reports a label or caption file that no image uses.
void report_orphan(const FileTree& tree, std::string_view path, Findings& findings);

/// Reports an image that the loader skips because of its extension.
void report_skipped(std::string_view path, Findings& findings);
extern const Rule orphan_label;
extern const Rule skipped_extension;

}  // namespace datavet
