#include "layout/tar/webdataset.hpp"

#include <map>

#include "layout/class_list.hpp"
#include "layout/file_list.hpp"
#include "layout/tar/groups.hpp"
#include "layout/tar/writer.hpp"
#include "layout/text_faults.hpp"
#include "model/splits.hpp"
#include "parse/json.hpp"
#include "settings/profile.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace tar {
namespace {

const Rule damaged_shard{{
    .id = "tar-damaged",
    .topic = Topic::webdataset,
    .severity = Severity::error,
    .finds = "A shard that is empty, cut off, has a damaged header, or is several archives joined.",
    .effect = "{loader} crashes, or silently loses the rest of the shard.",
    .cure = "Copy or write the shard again; `datavet fix` writes one from what can be read.",
}};

const Rule wrong_fields{{
    .id = "tar-fields",
    .topic = Topic::webdataset,
    .severity = Severity::error,
    .finds = "A sample that lacks a member that the others have, or has one twice. Members count only if they follow "
             "each other, are no links, and have one key up to the first dot.",
    .effect = "webdataset crashes when it reaches the sample; Hugging Face gives None.",
    .cure = "Write each sample's members together, with the same extensions and no other dot in their names.",
}};

const Rule odd_member{{
    .id = "tar-odd-member",
    .topic = Topic::webdataset,
    .severity = Severity::warning,
    .finds = "A member with an extension in upper case, or one that most samples do not have.",
    .effect = "webdataset reads it; Hugging Face gives None for the field, drops it, or crashes.",
    .cure = "Give every sample the same extensions, in lower case.",
}};

const Rule bad_member{{
    .id = "tar-bad-member",
    .topic = Topic::webdataset,
    .severity = Severity::error,
    .finds = "A .cls member that is not a number, a .json member that is not JSON, or one of them over 64 MiB.",
    .effect = "{loader} crashes when it decodes the sample.",
    .cure = "Correct the member.",
}};

bool is_shard_name(std::string_view path) {
  const std::string name = to_lower(name_of(path));
  return name.ends_with(".tar") || name.ends_with(".tgz") ||
         (without_extension(name).ends_with(".tar") && is_one_of(extension_of(name), {"gz", "bz2", "xz", "zst"}));
}

/// The fields that most of the first samples with an image have, in the test split or outside it.
std::set<std::string> usual_fields(const FileTree& tree, const std::vector<Shard>& shards, bool in_test) {
  constexpr std::size_t enough = 100;
  std::map<std::set<std::string>, std::size_t> counts;
  std::size_t seen = 0;
  for (std::size_t i = 0; i < shards.size() && seen < enough; ++i) {
    if ((shards[i].split == "test") != in_test) continue;
    GroupReader reader(tree.absolute(shards[i].path));
    for (std::optional<Group> group; seen < enough && (group = reader.next()); ++seen) {
      if (!group->key.ends_with('/')) ++counts[group->field_names()];
    }
  }
  const auto weight = [](const auto& entry) {
    return std::tuple(std::ranges::any_of(entry.first, is_image_field), entry.second, entry.first.size());
  };
  return counts.empty() ? std::set<std::string>{} : std::ranges::max_element(counts, {}, weight)->first;
}

std::string listed_fields(const std::vector<std::string>& fields) {
  std::vector<std::string> shown;
  shown.reserve(fields.size());
  for (const std::string& field : fields) shown.push_back(quote("." + field));
  return listed(shown);
}

bool is_mask_field(std::string_view field) { return contains(field, "mask.") || contains(field, "seg."); }

void read_label(const Field& field, Sample& sample) {
  sample.record = *field.content;
  const std::string_view word = trim(sample.record);
  Value label = untyped_value(std::string(word), span_between(0, sample.record.size()));
  label.key = field.field;
  if (label.is_number()) {
    sample.labels.push_back(std::move(label));
  } else {
    report(sample.findings, bad_member, "{} holds {}, not a whole number", quote(field.member), quote(word));
  }
}

std::string path_of(const std::string& shard, const Field& field) {
  return normalise_path(shard + "/" + replace_all(field.member, "../", "__/"));
}

void read_field(Field& field, const std::string& shard, bool is_usual, Sample& sample) {
  if (is_image_field(field.field)) {
    ImageFile& image = sample.images.emplace_back(ImageFile{.path = path_of(shard, field), .field = field.field});
    image.is_mask = is_mask_field(field.field);
    image.bytes = std::move(field.content);
    if (!image.bytes) image.state = FileState::too_large;
    if (!image.bytes)
      image.detail = fmt::format("{}, and the limit is {}", byte_size(field.size), byte_size(max_member_bytes));
  } else if (!field.content) {
    const bool is_read = is_label_field(field.field) || is_text_field(field.field) || field.field.ends_with("json");
    if (is_read && !sample.broken)
      report(sample.findings, bad_member, "{} has {}", quote(field.member), byte_size(field.size));
  } else if (is_label_field(field.field)) {
    if (is_usual && sample.labels.empty()) read_label(field, sample);
  } else if (report_undecodable(sample.findings, *field.content)) {
    sample.findings.back().advise("Write the member as UTF-8.");
  } else if (is_text_field(field.field)) {
    sample.texts.push_back({.kind = Value::Kind::string, .key = field.field, .text = std::move(*field.content)});
  } else if (const std::string error = parse_json(*field.content).error; !error.empty()) {
    report(sample.findings, bad_member, "{} is not valid JSON: {}", quote(field.member), error);
  }
}

class WebDatasetLayout : public Layout {
 public:
  WebDatasetLayout(std::shared_ptr<const FileTree> files, std::vector<Shard> shards, std::set<std::string> usual,
                   const Settings& settings)
      : shards_(std::move(shards)), usual_(std::move(usual)) {
    tree = std::move(files);
    is_shared_by_part = true;
    // A test split may come without its answers.
    const std::set<std::string> in_test = usual_fields(*tree, shards_, true);
    for (const std::string& field : usual_) {
      if (in_test.contains(field) || (is_image_field(field) && !is_mask_field(field))) usual_in_test_.insert(field);
    }
    dataset.layout = "webdataset";
    held.kind = Holdings::Kind::shards;
    for (const Shard& shard : shards_) held.index_files.push_back(shard.path);
    dataset.profile = load_profile(settings, "webdataset");
    dataset.has_texts = std::ranges::any_of(usual_, is_text_field);
    dataset.classes = declared_classes(settings, *tree, "cls", findings);
    dataset.traits = {shards_.size() == 1 ? shards_.front().path : counted(shards_.size(), "shard")};
    if (!usual_.empty()) dataset.traits.push_back("samples of " + listed_fields({usual_.begin(), usual_.end()}));
    for (const Shard& shard : shards_) total_bytes_ += File::open(tree->absolute(shard.path)).size();
  }

  bool next(Sample& sample) override {
    for (; part_ < shards_.size(); ++part_) {
      if (!share.has(part_)) continue;
      const Shard& shard = shards_[part_];
      if (!reader_) reader_.emplace(tree->absolute(shard.path));
      if (auto group = reader_->next()) {
        start_sample(*group, shard, sample);
        return true;
      }
      if (const std::string& fault = reader_->reader().fault(); !fault.empty()) {
        report(findings, damaged_shard, "the shard is damaged: {}", fault).at(shard.path).remedy = Remedy::rewrite;
      }
      finished_bytes_ += reader_->reader().bytes_read();
      reader_.reset();
    }
    return false;
  }

  /// The members are small or are images, so all the work but probing them is done as they are read.
  void complete(Sample& /*sample*/) const override {}

  [[nodiscard]] double progress() const override {
    const std::uint64_t read = finished_bytes_ + (reader_ ? reader_->reader().bytes_read() : 0);
    return std::min(static_cast<double>(read * share.count) / std::max<double>(total_bytes_, 1), 1.0);
  }

  [[nodiscard]] std::unique_ptr<CleanWriter> writer(const std::string& folder, Purpose purpose) const override {
    return make_writer(*tree, shards_, findings, folder, purpose);
  }

  void read_members(const std::string& archive, std::span<ImageFile*> images, std::uint64_t& budget) const override {
    GroupReader reader(tree->absolute(archive));
    const auto lacks_bytes = [](const ImageFile* image) { return !image->bytes; };
    for (std::optional<Group> group; reader.reader().bytes_read() < budget &&
                                     std::ranges::any_of(images, lacks_bytes) && (group = reader.next());) {
      for (const Field& field : group->fields) {
        const std::string path = path_of(archive, field);
        for (ImageFile* image : images) {
          if (image->path == path) image->bytes = field.content;
        }
      }
    }
    budget -= std::min(budget, reader.reader().bytes_read());
  }

 private:
  void start_sample(Group& group, const Shard& shard, Sample& sample) const {
    sample.part = part_;
    sample.source = shard.path;
    sample.line = group.number;
    sample.split = shard.split;
    sample.key = group.key;
    sample.broken = group.cut;
    if (group.cut) {
      report(sample.findings, damaged_shard, "the shard is cut off inside the sample {}", quote(group.key));
    } else {
      check_fields(group, sample);
    }
    for (Field& field : group.fields) read_field(field, shard.path, usual_.contains(field.field), sample);
    std::ranges::stable_partition(sample.images, [](const ImageFile& image) { return !image.is_mask; });
  }

  void check_fields(const Group& group, Sample& sample) const {
    const std::set<std::string> names = group.field_names();
    std::vector<std::string> missing;
    std::ranges::set_difference(sample.split == "test" ? usual_in_test_ : usual_, names, std::back_inserter(missing));
    if (names.size() < group.fields.size())
      report(sample.findings, wrong_fields, "the sample {} has a member twice", quote(group.key));
    if (std::ranges::count_if(names, [](const std::string& name) { return name.ends_with(".cls"); }) > 1) {
      report(sample.findings, wrong_fields,
             "several labelled pictures are one sample, {}, as a key ends at the first dot", quote(group.key));
    }
    if (!missing.empty()) {
      Finding& finding = report(sample.findings, wrong_fields, "the sample {} has {}, and lacks {}", quote(group.key),
                                listed_fields({names.begin(), names.end()}), listed_fields(missing));
      if (group.key.ends_with('/'))
        finding.advise("It is a hidden file; on a Mac, set COPYFILE_DISABLE=1 when you run tar.");
      return;
    }
    for (const Field& field : group.fields) {
      if (usual_.contains(field.field) && field.member.ends_with(field.field)) continue;
      report(sample.findings, odd_member, "{} {}", quote(field.member),
             usual_.contains(field.field) ? "has upper case in its extension" : "has no like in most samples");
    }
  }

  std::vector<Shard> shards_;
  std::set<std::string> usual_;
  std::set<std::string> usual_in_test_;
  std::uint64_t total_bytes_ = 0;
  std::uint64_t finished_bytes_ = 0;
  std::uint32_t part_ = 0;
  std::optional<GroupReader> reader_;
};

}  // namespace
}  // namespace tar

std::unique_ptr<Layout> open_webdataset(Location& location) {
  const bool asked_for = !location.settings.layout.empty();
  if (location.is_file && !tar::is_shard_name(location.path) && !asked_for) return nullptr;
  auto tree = location.tree(location.folder);
  std::vector<tar::Shard> shards;
  for (const FileTree::Entry& file : tree->files()) {
    if (location.is_file ? file.path == name_of(location.path)
                         : tar::is_shard_name(file.path) && !is_hidden(file.path)) {
      shards.push_back({std::string(file.path), split_by_folder_or_name(file.path)});
    }
  }
  // An archive beside the files that came out of it is no shard; a few figures for a README are no dataset.
  constexpr std::size_t few_images = 3;
  if (shards.empty() ||
      (!location.is_file && !asked_for && visible_images(*tree).size() >= std::max(few_images, shards.size())))
    return nullptr;
  auto usual = tar::usual_fields(*tree, shards, false);
  if (usual.empty()) usual = tar::usual_fields(*tree, shards, true);
  if (!usual.empty() && std::ranges::none_of(usual, tar::is_image_field)) return nullptr;
  return std::make_unique<tar::WebDatasetLayout>(std::move(tree), std::move(shards), std::move(usual),
                                                 location.settings);
}

}  // namespace datavet
