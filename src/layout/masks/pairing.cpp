#include "layout/masks/pairing.hpp"

#include <map>
#include <unordered_map>

#include "layout/file_list.hpp"
#include "model/splits.hpp"
#include "parse/value.hpp"
#include "util/path.hpp"
#include "util/text.hpp"
#include "util/text_reader.hpp"

namespace datavet {
namespace {

bool is_mask_word(std::string_view word) {
  return is_one_of(
      word, {"mask", "masks", "label", "labels", "annotation", "annotations", "ann", "anns", "annot", "gt", "seg",
             "segs", "segmentation", "segmentations", "groundtruth", "trimaps", "segmentationclass", "gtfine"});
}

bool is_picture_word(std::string_view word) {
  return is_one_of(
      word, {"image", "images", "img", "imgs", "photos", "rgb", "frames", "dir", "jpegimages", "sat", "leftimg8bit"});
}

/// A path without words such as "images" and "mask". An image and its mask have the same text.
struct Key {
  std::string text;
  bool is_mask = false;
};

/// Removes the less common markers: img_1 and mask_1, a.jpg.png, CamVid's a_L, and Cityscapes' a_gtFine_labelIds.
std::string_view loosen(std::string_view stem, Key& key) {
  if (has_image_name(stem)) stem = without_extension(stem);
  for (const std::string_view suffix : {"_L", "_labelIds", "_labelTrainIds"}) {
    if (key.is_mask && stem.ends_with(suffix)) stem.remove_suffix(suffix.size());
  }
  const std::size_t cut = stem.find_first_of("_-0123456789");
  const std::string prefix = to_lower(stem.substr(0, cut));
  if (cut == std::string_view::npos || !(is_mask_word(prefix) || is_picture_word(prefix))) return stem;
  key.is_mask = key.is_mask || is_mask_word(prefix);
  return stem.substr(cut);
}

Key key_of(std::string_view path, bool loosely) {
  Key key;
  for (const std::string_view folder : split(parent_of(path), '/')) {
    std::string name = replace_all(to_lower(folder), "annot", "_annot");  // CamVid has "trainannot".
    std::ranges::replace_if(
        name, [](char c) { return c == '-' || c == ' '; }, '_');
    for (const std::string_view word : split(name, '_')) {
      key.is_mask = key.is_mask || is_mask_word(word);
      if (word.empty() || is_mask_word(word) || is_picture_word(word)) continue;
      key.text += word;
      key.text += '/';
    }
  }
  std::string_view stem = name_of(without_extension(path));
  if (loosely) stem = loosen(stem, key);
  if (const std::size_t cut = stem.find_last_of("_-."); cut != std::string_view::npos) {
    const std::string suffix = to_lower(stem.substr(cut + 1));
    key.is_mask = key.is_mask || is_mask_word(suffix);
    if (is_mask_word(suffix) || is_picture_word(suffix)) stem = stem.substr(0, cut);
  }
  key.text += stem;
  return key;
}

/// VOC also has images for other tasks, so keep only those that are in a segmentation list or have a mask.
void keep_listed(const FileTree& tree, std::string_view folder, Pairing& pairing) {
  std::map<std::string, std::string, std::less<>> splits;
  for (const std::string_view list : {"train.txt", "val.txt"}) {
    const std::string path = join_path(join_path(folder, "ImageSets/Segmentation"), list);
    if (tree.file(path) == nullptr) continue;
    pairing.lists.push_back(path);
    const std::string text = read_text(tree.open(path), max_record_bytes).utf8;
    for (const std::string_view id : split_lines(text)) splits.emplace(trim(id), split_by_folder_or_name(list));
  }
  std::erase_if(pairing.pairs, [&](MaskPair& pair) {
    const auto listed = splits.find(name_of(without_extension(pair.picture->path)));
    if (listed != splits.end()) pair.split = listed->second;
    return parent_of(pair.picture->path) != join_path(folder, "JPEGImages") ||
           (listed == splits.end() && pair.mask == nullptr);
  });
}

bool has_mask(const MaskPair& pair) { return pair.mask != nullptr; }

Pairing pair_by_keys(const FileTree& tree, bool loosely) {
  Pairing pairing;
  std::unordered_map<std::string, const FileTree::Entry*> masks;
  const auto images = visible_images(tree);
  if (images.empty()) return pairing;
  // Ignore a folder that contains every file, such as seg_data/, because it does not tell masks from images.
  const std::size_t shared = common_folder(parent_of(images.front()->path), parent_of(images.back()->path)).size();
  const auto key_for = [&](const FileTree::Entry* image) {
    return key_of(image->path.substr(shared == 0 ? 0 : shared + 1), loosely);
  };
  std::vector<const FileTree::Entry*> pictures;
  for (const FileTree::Entry* image : images) {
    Key key = key_for(image);
    if (!key.is_mask) {
      pictures.push_back(image);
      continue;
    }
    ++pairing.masks;
    const FileTree::Entry*& mask = masks[std::move(key.text)];
    if (mask == nullptr || extension_of(image->path) == "png") mask = image;
  }
  if (masks.empty()) return pairing;

  for (const FileTree::Entry* picture : pictures) {
    const auto mask = masks.find(key_for(picture).text);
    pairing.pairs.push_back({picture, mask == masks.end() ? nullptr : mask->second, split_by_folder(picture->path)});
  }
  // If all the pairs are in subfolders, an image at the root is assumed to be a figure for the README.
  const auto is_at_top = [](const MaskPair& pair) { return parent_of(pair.picture->path).empty(); };
  if (std::ranges::any_of(pairing.pairs, has_mask) &&
      std::ranges::none_of(pairing.pairs, [&](const MaskPair& pair) { return is_at_top(pair) && has_mask(pair); }))
    std::erase_if(pairing.pairs, is_at_top);
  for (const FileTree::Entry& folder : tree.folders()) {
    const std::string_view parent = parent_of(folder.path);
    if (name_of(folder.path) != "SegmentationClass" || tree.folder(join_path(parent, "JPEGImages")) == nullptr)
      continue;
    pairing.is_voc = true;
    keep_listed(tree, parent, pairing);
    break;
  }
  return pairing;
}

}  // namespace

Pairing pair_masks(const FileTree& tree) {
  Pairing pairing = pair_by_keys(tree, false);
  // Loose keys could confuse img_1 with image_1, so they are a last resort.
  return std::ranges::any_of(pairing.pairs, has_mask) ? pairing : pair_by_keys(tree, true);
}

}  // namespace datavet
