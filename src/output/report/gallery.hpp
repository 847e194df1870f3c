#pragma once

#include <map>
#include <optional>
#include <set>

#include "model/sink.hpp"
#include "output/report/examples.hpp"

namespace datavet {

/// Decides which findings, duplicates and sound samples the report shows as images.
class Gallery : public Sink {
 public:
  explicit Gallery(const Context& context);

  void add(const Sample& sample, const Verdict& verdict) override;
  void add_reported(const Finding& finding, const Sample* sample) override;

  /// Fills in `thumbnails`. Every rule and group gets a first image before any gets a second.
  void choose(const Summary& summary, const Examples& sound);

  void add_thumbnail(const Thumbnail& thumbnail);
  /// Makes the thumbnails as large as their number allows.
  void choose_side();

  /// The scene of a rule's nth finding; null if it has none.
  [[nodiscard]] const Scene* scene(const Rule& rule, std::size_t nth) const;
  /// A position in `thumbnails`, if it was chosen and could be made.
  [[nodiscard]] std::optional<std::size_t> find(const Digest& content, bool is_mask = false) const;
  [[nodiscard]] std::string caption(const Copy& copy) const;

  /// The copies of a group that are shown side by side.
  static std::span<const Copy> shown_copies(const DuplicateGroup& group);

  std::vector<const ShownSample*> examples;
  std::vector<Thumbnail> thumbnails;
  std::vector<const DuplicateGroup*> groups;  ///< All of them, the most serious first.

 private:
  void add_thumbnails(const Scene& scene);

  const Context& context_;
  std::map<std::string, std::vector<std::optional<Scene>>, std::less<>> scenes_;  ///< By rule.
  std::set<std::string> reported_copies_;  ///< Under --changed-since, the paths in the findings about duplicates.
  std::map<std::uint64_t, std::string> captions_;  ///< Of the copies in the first groups, by sample.
  std::map<std::pair<Digest, bool>, std::size_t> positions_;
};

}  // namespace datavet
