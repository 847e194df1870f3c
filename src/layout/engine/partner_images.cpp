#include "base/path.hpp"
#include "base/text.hpp"
#include "layout/engine/locate.hpp"
#include "layout/engine/paired.hpp"
#include "layout/engine/partners.hpp"
#include "layout/engine/role_words.hpp"

// Puts the masks and the targets of a paired layout into its samples.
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

const Rule missing_partner{{
    .id = "missing-partner",
    .topic = Topic::files,
    .severity = Severity::error,
    .finds =
        "An image without its partner in a dataset of pairs. A test split that has no targets at all is not reported.",
    .effect = "A loader crashes on the image. A loader that pairs two sorted lists silently gives every later image "
              "the wrong partner.",
    .cure = "Add the partner, or remove the image.",
}};

/// The innermost word that says what the target is, such as "hr", or else the name of its folder.
std::string kind_of_target(std::string_view path) {
  std::string kind(name_of(parent_of(path)));
  for (const std::string& word : words_in_name(without_extension(path))) {
    if (side_of_pair(word) || names_role(word, FileRole::sensor)) kind = word;
  }
  return kind.empty() ? "target" : kind;
}

/// "x4", for an input whose path gives its scale.
std::string scale_of_input(std::string_view path) {
  const std::vector<std::string> words = words_in_name(without_extension(path));
  std::string scale;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const bool follows_word = words[i - 1].ends_with('x') || words[i - 1] == "scale";
    if (follows_word && words[i].size() == 1 && is_digit(words[i].front())) scale = "x" + words[i];
  }
  return scale;
}

}  // namespace

void PairedLayout::add_mask(const Pair& pair, Sample& sample) const {
  if (pair.partner != nullptr) {
    sample.images.push_back(image_at(*tree, *pair.partner));
    sample.images.back().is_mask = true;
    check_shared_stem(*tree, pair.image->path, pair.partner->path, sample);
  } else if (!may_lack_partner(sample) && !is_in_folder_of_normal_images(pair.image->path)) {
    report(sample.findings, missing_mask, "the image has no mask");
  }
}

void PairedLayout::add_target(const Pair& pair, Sample& sample) const {
  if (pair.partner != nullptr) sample.images.push_back(image_at(*tree, *pair.partner));
  if (sample.images.size() == 2) {
    // Sizes are compared among the pairs that have the same field.
    const std::string scale = scale_of_input(pair.image->path);
    sample.images.back().field = kind_of_target(pair.partner->path) + (scale.empty() ? "" : " for " + scale);
  } else if (!may_lack_partner(sample)) {
    report(sample.findings, missing_partner, "the image has no {} of the same name",
           pair.image == nullptr ? "input" : "target");
  }
}

void PairedLayout::add_further_images(const Pair& pair, Sample& sample) const {
  const auto further = further_images.find(pair.image);
  if (further == further_images.end()) return;
  for (const FurtherImage& image : further->second) {
    if (image.file == nullptr) {
      report(sample.findings, missing_partner, "the image has no partner like {}", quote(image.place));
      continue;
    }
    sample.images.push_back(image_at(*tree, *image.file));
    sample.images.back().field =
        fmt::format("image {} in {}", sample.images.size(), name_of(parent_of(image.file->path)));
  }
}

}  // namespace datavet
