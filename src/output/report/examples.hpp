#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "output/report/scene.hpp"

namespace datavet {

/// The charts of the report, by their keys in the statistics.
namespace charts {
inline constexpr std::string_view classes = "classes";
inline constexpr std::string_view shorter_side = "shorter_side";
inline constexpr std::string_view aspect_ratios = "aspect_ratios";
inline constexpr std::string_view boxes_per_image = "boxes_per_image";
inline constexpr std::string_view box_side = "box_side";
inline constexpr std::string_view box_aspect_ratios = "box_aspect_ratios";
inline constexpr std::string_view caption_length = "caption_length";
}  // namespace charts

/// A bar of a chart that a sample counts in.
struct Bar {
  std::string_view chart;
  std::int64_t number = 0;  ///< The index of a class, or the lowest value of a range.
  std::string_view name;    ///< In place of `number`, where the bar has a name.
};

/// A sound sample that the report shows.
struct ShownSample {
  Scene scene;
  std::string label;
  std::vector<std::pair<std::string_view, std::string>> bars;  ///< Each with its chart, and its key in that.
  std::vector<std::uint64_t> groups;                           ///< The keys of its split and its bars in `Examples`.
};

/// Picks some samples of every split, class and bar. Where the images are files, the pick goes by their content, so it
/// is spread over the dataset, and it stays the same when other samples come and go.
class Examples {
 public:
  explicit Examples(const Context& context) : context_(context) {}

  void offer(const Sample& sample, std::span<const Bar> bars);

  /// Every split, bar and class gets a first example before any gets a second.
  [[nodiscard]] std::vector<const ShownSample*> choose() const;

 private:
  /// The candidates of one split, or of one bar in a split.
  struct Group {
    enum class Kind : std::uint8_t { split, bar, first_of_class, class_in_further_split };

    Kind kind = Kind::split;
    std::uint64_t key = 0;
    std::vector<std::pair<std::uint64_t, std::shared_ptr<const ShownSample>>> best;  ///< By rank, the lowest first.
  };

  /// Null if there are too many groups already.
  Group* group_of(std::uint64_t split, const Bar* bar);
  [[nodiscard]] std::shared_ptr<const ShownSample> shown(const Sample& sample, std::span<const Bar> bars) const;

  const Context& context_;
  std::vector<Group> groups_;
  std::unordered_map<std::uint64_t, std::size_t> positions_;
  std::unordered_set<std::uint64_t> classes_seen_;
};

}  // namespace datavet
