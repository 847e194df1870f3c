#pragma once

#include <unordered_set>

#include <array>
#include <map>
#include <string>

#include "judge/judge.hpp"
#include "model/sink.hpp"
#include "output/report/examples.hpp"

namespace datavet {

/// Statistics of the kept samples in each split.
class Statistics : public Sink {
 public:
  /// How often each whole number occurs.
  using Counts = std::map<std::uint64_t, std::uint64_t>;

  /// How often a ratio of width to height is in each range.
  using Ratios = std::array<std::uint64_t, 6>;

  explicit Statistics(const Context& context) : context_(context), examples_(context) {}

  void add(const Sample& sample, const Verdict& verdict) override;
  void add_to_summary(Summary& summary) const override;

  [[nodiscard]] const Examples& examples() const { return examples_; }

  /// An object with a member for each split. It lists the commonest and rarest classes, up to `most_classes`.
  [[nodiscard]] std::string json(std::size_t most_classes = SIZE_MAX) const;

 private:
  using ClassCounts = std::map<std::string, std::uint64_t>;

  struct Split {
    std::string name;
    std::uint64_t samples = 0;
    std::map<std::int64_t, std::uint64_t> by_index;
    std::map<std::string, std::uint64_t> by_name;
    std::map<image::Format, std::uint64_t> formats;
    Counts widths;
    Counts heights;
    Counts shorter_sides;
    Counts objects;
    Counts box_sides;
    Counts caption_lengths;
    Ratios aspect_ratios{};
    Ratios box_aspect_ratios{};
    /// Where several files describe one image: the hashes of the paths whose objects have been counted.
    std::unordered_set<std::uint64_t> counted_images;
    std::uint64_t measured = 0;
    std::array<double, 3> means{};  ///< Summed over the images.
    std::array<double, 3> squares{};
  };

  /// Whether the sample is the one that stands for its image, if several annotation files describe that.
  bool stands_for_image(Split& split, const Sample& sample) const;
  void add_classes(Split& split, const Sample& sample);
  void add_image(Split& split, const image::Facts& facts);
  void add_boxes(Split& split, const Sample& sample, const image::Facts& facts);
  void count_value(Counts& counts, std::string_view chart, std::uint64_t value);
  void count_ratio(Ratios& ratios, std::string_view chart, double width, double height);
  [[nodiscard]] ClassCounts classes_of(const Split& split) const;
  [[nodiscard]] ClassCounts classes_of_all() const;
  [[nodiscard]] std::string json_of(const Split& split, const ClassCounts& listed) const;

  const Context& context_;
  std::vector<Split> splits_;
  std::vector<Bar> bars_;  ///< Those that the current sample counts in.
  Examples examples_;
};

}  // namespace datavet
