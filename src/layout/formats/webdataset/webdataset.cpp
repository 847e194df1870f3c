#include "layout/formats/webdataset/webdataset.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "base/path.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "layout/class_list.hpp"
#include "layout/engine/paired.hpp"
#include "layout/formats/webdataset/members.hpp"
#include "layout/formats/webdataset/types.hpp"
#include "model/settings/profile.hpp"
#include "model/splits.hpp"

namespace datavet {
namespace tar {

const Rule damaged_shard{{
    .id = "tar-damaged",
    .topic = Topic::webdataset,
    .severity = Severity::error,
    .finds = "A tar shard that is empty, is truncated, has a corrupt header, or is several archives concatenated.",
    .effect = "{loader} crashes, or silently loses the rest of the shard.",
    .cure = "Copy or write the shard again. `datavet fix` writes a new shard from the members that can still be read.",
}};

const Rule empty_first_shard{{
    .id = "tar-empty-shard",
    .topic = Topic::webdataset,
    .severity = Severity::warning,
    .finds = "A tar shard without samples that is the first of the last split, when a later shard has some.",
    .effect = "webdataset passes over it, but Hugging Face infers all types from this shard, and crashes.",
    .cure = "Remove the shard, or let `datavet fix` move the next sample of the split into it.",
}};

namespace {

using webdataset::Content;

const Rule unread_members{{
    .id = "tar-unread-members",
    .topic = Topic::webdataset,
    .severity = Severity::warning,
    .finds =
        "Tar members of a type that datavet does not read, such as .npy, .pth or .xml, or that belong to no sample.",
    .effect = "The contents of these members, including any labels, were not checked.",
    .cure = "Check these members with another tool, or store labels as .cls or .json members.",
}};

bool is_image(const std::string& field) { return webdataset::content_of(field) == Content::image; }

/// Adds the shard's first samples, until there are `enough`.
void read_first_samples(const FileTree& tree, const IndexEntry& shard, std::size_t enough,
                        FirstSamples& first_samples) {
  if (first_samples.samples.size() >= enough) return;
  GroupReader reader(tree.open(shard.path));
  while (first_samples.samples.size() < enough) {
    const std::optional<Group> group = reader.next();
    if (!group) break;
    first_samples.samples.push_back(group->names());
    if (Value row = row_of(*group); !row.is_missing()) first_samples.rows.push_back(std::move(row));
  }
}

/// The first samples in the test split, or outside it.
FirstSamples first_samples_of(const FileTree& tree, const std::vector<IndexEntry>& shards, bool in_test) {
  constexpr std::size_t enough = 100;
  FirstSamples first_samples;
  for (const IndexEntry& shard : shards) {
    if ((shard.split == "test") == in_test) read_first_samples(tree, shard, enough, first_samples);
  }
  return first_samples;
}

void check_for_empty_splits(const FileTree& tree, const std::vector<IndexEntry>& shards, Findings& findings) {
  std::map<std::string, const IndexEntry*> first_of_empty;
  std::set<std::string> settled;
  for (const IndexEntry& shard : shards) {
    if (settled.contains(shard.split)) continue;
    GroupReader reader(tree.open(shard.path));
    // A damaged shard has a finding of its own.
    if (reader.next() || !reader.reader().fault().empty()) settled.insert(shard.split);
    first_of_empty.try_emplace(shard.split, &shard);
  }
  for (const auto& [split, shard] : first_of_empty) {
    // If there are other splits, an archive without a split name may not be a shard at all.
    if (!settled.contains(split) && (!split.empty() || settled.empty()))
      webdataset::report_no_samples(findings, shard->path);
  }
}

/// What every sample should look like, judging by the first samples of the dataset.
struct Expected {
  MemberRoles roles;
  std::set<std::string> needed_in_test;
  std::optional<webdataset::Types> types;
};

/// One tar file. Its findings do not depend on the other parts, so they are the same however the parts are shared out.
class ShardPart : public Part {
 public:
  ShardPart(const FileTree& tree, const IndexEntry& shard, std::uint32_t container, const Expected& expected)
      : tree_(tree), shard_(shard), container_(container), expected_(expected) {
    weight = std::max<std::uint64_t>(tree.stat(shard.path).identity.size, 1);
  }

  bool next(Sample& sample) override {
    if (!reader_) reader_ = std::make_unique<GroupReader>(tree_.open(shard_.path));
    std::optional<Group> group = reader_->next();
    if (!group) {
      finish();
      return false;
    }
    start_sample(*group, sample);
    return true;
  }

  [[nodiscard]] double progress() const override {
    if (!reader_) return is_finished_ ? 1 : 0;
    return std::min(static_cast<double>(reader_->reader().bytes_read()) / static_cast<double>(weight), 1.0);
  }

 private:
  void start_sample(Group& group, Sample& sample) {
    sample.origin = {Origin::Kind::member, container_, position_, shard_.path, group.number, group.key};
    sample.index = position_;
    ++position_;

    sample.split = shard_.split;

    sample.broken = group.cut;
    const std::set<std::string>& needed =
        shard_.split == "test" ? expected_.needed_in_test : expected_.roles.usual.fields;
    if (group.cut) {
      report(sample.findings, damaged_shard, "the shard is truncated inside the sample {}", quote(group.key));
    } else {
      webdataset::check_members(group.names(), expected_.roles.usual, needed, sample.findings);
    }
    read_group(group, expected_.roles, needed, sample);
    const std::size_t first = findings.size();
    if (expected_.types) expected_.types->check(sample.row, misfits_, findings);
    for (std::size_t i = first; i < findings.size(); ++i) findings[i].at(shard_.path, group.number);
  }

  void finish() {
    const TarReader& archive = reader_->reader();
    if (!archive.fault().empty())
      report(findings, damaged_shard, "the shard is corrupt: {}", archive.fault())
          .at(shard_.path)
          .known_by_place()
          .file_repair = FileRepair::rewrite;
    if (archive.is_zstd()) webdataset::report_zstd(findings, shard_.path);
    if (reader_->strays > 0) {
      report(findings, unread_members, "the shard has {} outside any sample, such as {}",
             counted(reader_->strays, "member"), quote(reader_->first_stray))
          .at(shard_.path)
          .advise(
              "webdataset only reads members that are named KEY.EXTENSION and are not in folders such as __meta__.");
    }
    reader_.reset();
    is_finished_ = true;
  }

  const FileTree& tree_;
  const IndexEntry& shard_;
  std::uint32_t container_;
  const Expected& expected_;
  std::unique_ptr<GroupReader> reader_;  ///< Is open only while the part is being read.
  std::set<std::string> misfits_;        ///< The fields whose types have been reported.
  std::uint64_t position_ = 0;
  bool is_finished_ = false;
};

/// The first samples outside the test split, or in it if there are no others.
const FirstSamples& first_samples_at(Location& location, const Reading& reading) {
  return location.once<FirstSamples>("first samples", [&] {
    FirstSamples first = first_samples_of(*reading.tree, reading.indexes, false);
    return first.fields().empty() ? first_samples_of(*reading.tree, reading.indexes, true) : std::move(first);
  });
}

class WebDatasetLayout : public ContainerLayout {
 public:
  WebDatasetLayout(Reading reading, Location& location) : ContainerLayout(std::move(reading), location.settings) {
    const Settings& settings = location.settings;
    const FirstSamples& first_samples = first_samples_at(location, *this);
    expected_.roles = find_roles(first_samples, settings);
    schema = expected_.roles.inside;
    dataset.has_masks = !expected_.roles.masks.empty();
    dataset.has_texts = expected_.roles.has_texts();
    dataset.labels_are_quantities = schema.labels_are_quantities;
    class_hints = class_hints_of(schema);
    class_hints.may_be_in_file = true;
    if (class_hints.column.empty()) class_hints.column = "cls";
    list_downloader_logs();
    describe();

    const FirstSamples of_test = first_samples_of(*tree, indexes, true);
    // A test split may have no labels.
    const std::set<std::string> in_test = webdataset::usual_members(of_test.samples).fields;
    for (const std::string& field : expected_.roles.usual.fields) {
      if (in_test.contains(field) || (is_image(field) && !expected_.roles.masks.contains(field)))
        expected_.needed_in_test.insert(field);
    }
    report_unread_fields(first_samples, of_test);
    check_columns(sample_rows(first_samples.rows), settings);
    webdataset::check_usual_members(expected_.roles.usual, findings);
    check_for_empty_splits(*tree, indexes, findings);
    settle_types();
    check_for_empty_first_shard(settings.repairs.fill_empty_shards);
  }

  [[nodiscard]] std::unique_ptr<Part> part_with(const Locator& locator) const override {
    return std::move(parts_of(locator.part).front());
  }

  /// Nothing is left to do: `next` has parsed the small members, and the images are probed later.
  void complete(Sample& /*sample*/) const override {}

  [[nodiscard]] std::unique_ptr<Sink> writer(const WriteRequest& request) const override {
    return make_writer(*this, request);
  }

  [[nodiscard]] std::uint64_t unreadable_bytes(const std::string& path, const Findings& found) const override {
    const auto is_its_damage = [&](const Finding& finding) {
      return finding.is(damaged_shard) && finding.source == path;
    };
    return std::ranges::any_of(found, is_its_damage) ? tar::unreadable_bytes(tree->open(path)) : 0;
  }

 private:
  [[nodiscard]] Parts parts_of(std::uint32_t container) const override {
    return as_parts(std::make_unique<ShardPart>(*tree, indexes[container], container, expected_));
  }

  [[nodiscard]] std::string reading_of(std::uint32_t container) const override {
    // These fail to compile once a struct has another member. How many keys were seen matters to no sample.
    const auto& [roles, needed_in_test, types] = expected_;
    const auto& [usual, label_members, masks, texts, inside, shifts_labels] = roles;
    const auto& [fields, spellings, keys, has_stray_dots] = usual;
    return wire::encode_all(indexes[container].split, needed_in_test, types ? types->bytes() : "", label_members, masks,
                            texts.has_value(), texts.value_or(std::set<std::string>()), bytes_of(inside), shifts_labels,
                            fields, spellings, has_stray_dots);
  }

  /// img2dataset writes 00000.parquet and 00000_stats.json beside 00000.tar.
  void list_downloader_logs() {
    for (const FileTree::Entry& file : tree->files()) {
      for (const std::string_view ending : {".parquet", "_stats.json", ".idx", ".index"}) {
        if (!file.path.ends_with(ending)) continue;
        const std::string stem(file.path.substr(0, file.path.size() - ending.size()));
        if (tree->file(stem + ".tar") != nullptr || tree->file(stem) != nullptr)
          dataset.accounted_for.emplace(file.path);
      }
    }
  }

  /// The fields of the .json members are columns, as those of a manifest are.
  void check_columns(const ManifestSample& columns, const Settings& settings) {
    report_annotation_columns(*this, indexes.front().path, columns, schema, settings, findings);
    if (!expected_.roles.has_classes() && !schema.possible_labels.empty())
      check_absent_labels(*tree, indexes.front().path, columns, schema, settings, findings);
  }

  void describe() {
    dataset.traits = {indexes.size() == 1 ? indexes.front().path : counted(indexes.size(), "shard")};
    if (!expected_.roles.usual.fields.empty())
      dataset.traits.push_back("each sample has " + webdataset::listed_fields(expected_.roles.usual.fields));
    const Schema& inside = expected_.roles.inside;
    for (const std::string& column : inside.labels)
      dataset.traits.push_back("labels are in the field " + quote(column));
    for (const std::string& column : inside.texts) dataset.traits.push_back("texts are in the field " + quote(column));
    if (!inside.box.empty())
      dataset.traits.push_back("boxes are in the field " + quote(inside.objects.empty() ? inside.box : inside.objects));
  }

  /// Only the first samples are considered. A member type that appears later is reported as an odd member.
  void report_unread_fields(const FirstSamples& first_samples, const FirstSamples& of_test) {
    std::set<std::string> unread = first_samples.fields();
    unread.merge(of_test.fields());
    std::erase_if(unread, [](const std::string& field) { return webdataset::content_of(field) != Content::other; });
    if (!unread.empty())
      report(findings, unread_members, "the members {} were not read", webdataset::listed_fields(unread));
  }

  [[nodiscard]] std::size_t shard_for_types() const {
    std::vector<std::string> splits;
    splits.reserve(indexes.size());
    for (const IndexEntry& shard : indexes) splits.push_back(shard.split);
    return webdataset::shard_for_types(splits);
  }

  void check_for_empty_first_shard(bool for_fix) {
    const std::size_t position = shard_for_types();
    const IndexEntry& first = indexes[position];
    GroupReader reader(tree->open(first.path));
    // A damaged shard has a finding of its own.
    if (reader.next() || !reader.reader().fault().empty()) return;
    const auto has_sample = [&](const IndexEntry& later) {
      return later.split == first.split && GroupReader(tree->open(later.path)).next();
    };
    if (std::ranges::none_of(std::span(indexes).subspan(position + 1), has_sample)) return;
    report(findings, empty_first_shard, "the shard has no samples{}",
           for_fix ? ", and gets the next one of its split" : "")
        .at(first.path)
        .mark_repaired(for_fix);
  }

  void settle_types() {
    const IndexEntry& shard = indexes[shard_for_types()];
    FirstSamples first;
    read_first_samples(*tree, shard, webdataset::samples_for_types, first);
    expected_.types.emplace(first.rows, shard.path, findings);
    if (shard.split != "test" || first.samples.empty()) return;
    std::set<std::string> lost;
    std::ranges::set_difference(expected_.roles.usual.fields, expected_.needed_in_test,
                                std::inserter(lost, lost.end()));
    if (!lost.empty()) webdataset::report_lost_members(findings, shard.path, lost);
  }

  Expected expected_;
};

bool is_shard_name(std::string_view path) {
  const std::string name = to_lower(name_of(path));
  return name.ends_with(".tar") || name.ends_with(".tgz") ||
         (without_extension(name).ends_with(".tar") && is_one_of(extension_of(name), {"gz", "bz2", "xz", "zst"}));
}

}  // namespace

}  // namespace tar

std::optional<Reading> detect_webdataset(Location& location) {
  const bool asked_for = !location.settings.layout.empty();
  if (location.is_file && !tar::is_shard_name(location.path) && !asked_for) return std::nullopt;
  Reading reading{.tree = location.tree(location.folder),
                  .dataset = {.layout = "webdataset"},
                  .labels = LabelForm::shards,
                  .usual_profile = "webdataset"};
  for (const FileTree::Entry& file : reading.tree->files()) {
    const bool is_shard =
        location.is_file ? file.path == name_of(location.path) : tar::is_shard_name(file.path) && !is_hidden(file.path);
    if (is_shard) reading.indexes.push_back(IndexEntry::at(file.path));
  }
  // An archive next to its unpacked images is not a shard. A few images, such as README figures, are allowed.
  constexpr std::size_t few_images = 3;
  const std::size_t shards = reading.indexes.size();
  if (shards == 0 ||
      (!location.is_file && !asked_for && visible_images(*reading.tree).size() >= std::max(few_images, shards)))
    return std::nullopt;
  const webdataset::Usual usual = webdataset::usual_members(tar::first_samples_at(location, reading).samples);
  if (!usual.fields.empty() && std::ranges::none_of(usual.fields, tar::is_image)) return std::nullopt;
  return reading;
}

std::unique_ptr<Layout> open_webdataset(Reading reading, Location& location) {
  return std::make_unique<tar::WebDatasetLayout>(std::move(reading), location);
}

}  // namespace datavet
