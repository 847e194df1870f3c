#pragma once

#include <map>
#include <optional>
#include <set>

#include "judge/judge.hpp"
#include "model/sample.hpp"
#include "model/sink.hpp"

namespace datavet {

struct Thumbnail {
  static constexpr std::uint32_t side = 176;

  ImageRef ref;
  Digest content;
  bool is_mask = false;
  std::string bytes;  ///< A JPEG, or for a mask a PNG. Empty if the file cannot be shown.
};

/// A box on an image, in fractions of its width and height.
struct Outline {
  Corners corners;
  bool is_at_fault = false;
  std::string label;
};

struct ShownTurn {
  std::string role;
  std::string text;
};

/// The thumbnail and overlays that illustrate one finding.
struct Scene {
  /// The one that the finding is about comes first. Only a conversation has several, or none.
  std::vector<Thumbnail> images;
  std::optional<Thumbnail> mask;
  std::vector<Outline> outlines;
  std::string caption;
  std::vector<ShownTurn> conversation;
};

/// Whether a thumbnail of the image can be made in a moment.
bool can_be_shown(const ImageFile& image);

/// Decides which findings and duplicates the report shows as images.
class Gallery : public Sink {
 public:
  explicit Gallery(const Context& context) : context_(context) {}

  void add(const Sample& sample, const Verdict& verdict) override;
  void add_reported(const Finding& finding, const Sample* sample) override;

  /// Fills in `thumbnails` and `groups`. Every rule and kind of group gets a first image before any gets a second.
  void choose(const Summary& summary);

  void add_thumbnail(const Thumbnail& thumbnail);

  /// The scene of a rule's nth finding; null if it has none.
  [[nodiscard]] const Scene* scene(const Rule& rule, std::size_t nth) const;
  /// A position in `thumbnails`, if it was chosen and could be made.
  [[nodiscard]] std::optional<std::size_t> find(const Digest& content, bool is_mask = false) const;
  [[nodiscard]] const Duplicates& duplicates() const { return *context_.duplicates; }

  /// How many copies of a group are shown side by side.
  static constexpr std::size_t most_copies = 6;

  /// Sound samples as a user's loader returned them, each with its name and its label as the caption.
  std::vector<Scene> examples;
  std::vector<Thumbnail> thumbnails;
  std::vector<const DuplicateGroup*> groups;  ///< All of them, the most serious first.

 private:
  const Context& context_;
  std::map<std::string, std::vector<std::optional<Scene>>, std::less<>> scenes_;  ///< By rule.
  std::set<std::string> reported_copies_;  ///< Under --changed-since, the paths in the findings about duplicates.
  std::map<std::pair<Digest, bool>, std::size_t> positions_;
};

}  // namespace datavet
