#include "layout/masks/masks.hpp"

#include "layout/class_list.hpp"
#include "layout/file_list.hpp"
#include "layout/locate.hpp"
#include "layout/masks/pairing.hpp"
#include "settings/profile.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

const Rule missing_mask{{
    .id = "missing-mask",
    .topic = Topic::masks,
    .severity = Severity::error,
    .finds = "An image without a mask. Images in a test split that has no masks at all are not reported.",
    .effect = "A loader crashes on the image. A loader that pairs two sorted lists silently gives every later image "
              "the wrong mask.",
    .cure = "Add the mask, or remove the image.",
}};

class MaskLayout : public FileListLayout {
 public:
  MaskLayout(std::shared_ptr<const FileTree> files, Pairing pairing, const Settings& settings)
      : pairs_(std::move(pairing.pairs)) {
    tree = std::move(files);
    dataset.layout = "masks";
    held.kind = Holdings::Kind::masks;
    held.has_masks = true;
    held.index_files = pairing.lists;
    dataset.profile = load_profile(settings, "torchvision");
    dataset.classes = declared_classes(settings, *tree, "", findings);
    held.lists_every_image = !pairing.is_voc;
    if (pairing.is_voc) dataset.usual_ignore_index = 255;
    dataset.traits = {"segmentation"};
    const auto first = std::ranges::find_if(pairs_, [](const MaskPair& pair) { return pair.mask != nullptr; });
    if (first != pairs_.end())
      dataset.traits.push_back(fmt::format("masks are in files such as {}", first->mask->path));
    if (pairing.is_voc && !settings.ignore_index_declared)
      dataset.traits.emplace_back("255 is ignored, as in Pascal VOC");
    test_has_masks_ =
        std::ranges::any_of(pairs_, [](const MaskPair& pair) { return pair.split == "test" && pair.mask != nullptr; });
  }

  void complete(Sample& sample) const override {
    const MaskPair& pair = pairs_[sample.index];
    sample.split = pair.split;
    sample.images.push_back(image_at(*tree, *pair.picture));
    if (pair.mask != nullptr) {
      sample.images.push_back(image_at(*tree, *pair.mask));
      sample.images.back().is_mask = true;
      check_shared_stem(*tree, pair.picture->path, pair.mask->path, sample);
    } else if (pair.split != "test" || test_has_masks_) {
      report(sample.findings, missing_mask, "the image has no mask");
    }
  }

 private:
  [[nodiscard]] std::size_t size() const override { return pairs_.size(); }

  std::vector<MaskPair> pairs_;
  bool test_has_masks_ = false;
};

}  // namespace

std::unique_ptr<Layout> open_masks(Location& location) {
  if (location.is_file) return nullptr;
  auto tree = location.tree(location.folder);
  Pairing pairing = pair_masks(*tree);
  const auto paired = static_cast<std::size_t>(
      std::ranges::count_if(pairing.pairs, [](const MaskPair& pair) { return pair.mask != nullptr; }));
  // Among many class folders, "mask" and "images" could pair a few files by chance.
  const bool convincing =
      paired > 0 && 2 * paired >= std::min(pairing.masks, pairing.pairs.size()) && 10 * paired >= pairing.pairs.size();
  if (!convincing && (location.settings.layout.empty() || pairing.pairs.empty())) return nullptr;
  return std::make_unique<MaskLayout>(std::move(tree), std::move(pairing), location.settings);
}

}  // namespace datavet
