#include "loader/loader.hpp"

#include <array>

#include "loader/chat_trainers.hpp"
#include "loader/differences.hpp"
#include "loader/hugging_face.hpp"
#include "loader/keras.hpp"
#include "loader/kohya.hpp"
#include "loader/labelme.hpp"
#include "loader/torchvision.hpp"
#include "loader/ultralytics_classify.hpp"
#include "util/fail.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

/// How one loader behaves. A null function means that the loader needs no check of that kind.
struct Model {
  std::string_view name;
  /// The layouts whose labels it reads, or that it is commonly used with through code of the user's.
  std::vector<Holdings::Kind> reads;
  bool (*takes_extension)(std::string_view path) = nullptr;
  void (*compare)(const FileTree&, const Holdings&, Findings&) = nullptr;
  void (*check_sample)(const Sample&, Findings&) = nullptr;
};

// The COCO trainers, webdataset and Ultralytics' detectors read an index file, so their layouts run those checks.
const std::array<Model, 13>& models() {
  static const std::array<Model, 13> all{{
      {"huggingface",
       {Holdings::Kind::class_folders, Holdings::Kind::manifests, Holdings::Kind::shards, Holdings::Kind::tables},
       hugging_face::takes_extension,
       hugging_face::compare},
      {"torchvision",
       {Holdings::Kind::class_folders, Holdings::Kind::manifests, Holdings::Kind::captions, Holdings::Kind::masks,
        Holdings::Kind::yolo, Holdings::Kind::coco, Holdings::Kind::shards, Holdings::Kind::tables,
        Holdings::Kind::label_files, Holdings::Kind::pairs},
       torchvision::takes_extension,
       torchvision::compare},
      {"ultralytics",
       {Holdings::Kind::class_folders, Holdings::Kind::yolo, Holdings::Kind::masks},
       ultralytics_classify::takes_extension,
       ultralytics_classify::compare},
      {"keras", {Holdings::Kind::class_folders}, keras::takes_extension, keras::compare, keras::check_sample},
      {"kohya",
       {Holdings::Kind::captions, Holdings::Kind::class_folders, Holdings::Kind::manifests},
       kohya::takes_extension,
       kohya::compare,
       kohya::check_sample},
      {"coco", {Holdings::Kind::coco}},
      {"webdataset", {Holdings::Kind::shards}},
      {"labelme", {Holdings::Kind::label_files}, nullptr, nullptr, labelme::check_sample},
      {"llava", {Holdings::Kind::manifests, Holdings::Kind::tables}, nullptr, chat::compare},
      {"qwen-vl", {Holdings::Kind::manifests, Holdings::Kind::tables}, nullptr, chat::compare},
      {"llamafactory", {Holdings::Kind::manifests, Holdings::Kind::tables}, nullptr, chat::compare},
      {"swift", {Holdings::Kind::manifests, Holdings::Kind::tables}, nullptr, chat::compare},
      {"trl", {Holdings::Kind::manifests, Holdings::Kind::tables}, nullptr, chat::compare},
  }};
  return all;
}

const Model* model_of(const Profile& profile) {
  const auto* found = std::ranges::find(models(), profile.loads_like, &Model::name);
  return found == models().end() ? nullptr : found;
}

}  // namespace

void check_loader_name(const Profile& profile) {
  if (profile.loads_like.empty() || model_of(profile) != nullptr) return;
  std::vector<std::string> names;
  for (const Model& model : models()) names.emplace_back(model.name);
  fail("{}: loads-like is {}, but must be one of {}", profile.name, quote(profile.loads_like), join(names, ", "));
}

bool takes_extension(const Profile& profile, std::string_view path) {
  const Model* model = model_of(profile);
  return model == nullptr || model->takes_extension == nullptr || model->takes_extension(path);
}

void compare_with_loader(const FileTree& tree, const Holdings& held, const Profile& profile, Findings& findings) {
  const Model* model = model_of(profile);
  // A profile of any loader may turn the rules about Hugging Face's split names on.
  if (model == nullptr || model->name != "huggingface")
    hugging_face::check_names_if_asked(tree, held, profile, findings);
  if (model == nullptr) return;
  if (held.kind != Holdings::Kind::images && std::ranges::count(model->reads, held.kind) == 0) {
    report_ignored_labels(held, findings);
  } else if (model->compare != nullptr) {
    model->compare(tree, held, findings);
  }
}

void check_with_loader(const Profile& profile, const Sample& sample, Findings& findings) {
  const Model* model = model_of(profile);
  if (model != nullptr && model->check_sample != nullptr) model->check_sample(sample, findings);
}

}  // namespace datavet
