#include "layout/chat/chat.hpp"

#include <algorithm>
#include <map>

#include "layout/chat/discovery.hpp"
#include "layout/chat/row.hpp"
#include "layout/chat/turns.hpp"
#include "layout/record_layout.hpp"
#include "loader/chat_trainers.hpp"
#include "model/splits.hpp"
#include "settings/profile.hpp"
#include "util/interrupt.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

class ChatLayout : public RecordLayout {
 public:
  ChatLayout(chat::Files found, const Settings& settings)
      : manifests_(std::move(found.manifests)),
        dialects_(std::move(found.dialects)),
        first_indices_(manifests_.size()) {
    tree = std::move(found.tree);
    findings = std::move(found.findings);
    const auto with_images = std::ranges::find_if(dialects_, &chat::Dialect::has_images);
    const chat::Dialect& main = with_images == dialects_.end() ? dialects_.front() : *with_images;
    dataset.layout = "chat";
    dataset.profile = load_profile(settings, found.descriptions.empty() ? chat::usual_profile(main) : "llamafactory");
    held.kind = Holdings::Kind::manifests;
    held.has_conversations = true;
    held.takes_image_folder = true;
    held.accounted_for = std::move(found.descriptions);
    for (std::size_t i = 0; i < manifests_.size(); ++i) {
      Manifest& manifest = *manifests_[i];
      manifest.profile = &dataset.profile;
      held.index_files.push_back(manifest.path);
      total_bytes_ += tree->open(manifest.path)->size();
      chat::settle_dialect(dataset.profile, !settings.rules.empty(), manifest.path, manifest.split, dialects_[i],
                           findings);
    }

    const Manifest& first = *manifests_.front();
    dataset.traits = {manifests_.size() == 1 ? first.path : counted(manifests_.size(), "file")};
    chat::describe(main, settings.max_tokens, dataset.traits);
    if (first.frame.base != parent_of(first.path))
      dataset.traits.push_back(fmt::format("each path NAME is resolved as {}", join_path(first.frame.base, "NAME")));
  }

  bool next(Sample& sample) override {
    for (; part_ < manifests_.size(); ++part_) {
      const Manifest& manifest = *manifests_[part_];
      if (!rows_) {
        rows_ = manifest.rows();
        first_indices_[part_] = sample.index;
      }
      if (auto row = rows_->next()) {
        sample.part = part_;
        manifest.start_sample(std::move(*row), sample);
        return true;
      }
      manifest.report_whole_file(*rows_, sample.index - first_indices_[part_], findings);
      finished_bytes_ += rows_->bytes_read();
      rows_.reset();
    }
    return false;
  }

  void complete(Sample& sample) const override {
    read(sample);
    // json.dump writes a whole array on one line, and the line then says nothing.
    if (!manifests_[sample.part]->is_array_file || sample.line != 1) return;
    for (Finding& finding : sample.findings)
      finding.what += fmt::format(" (row {} of the array)", grouped(sample.index - first_indices_[sample.part] + 1));
  }

  std::uint64_t read_members(const std::string& container, const std::vector<ImageFile*>& images,
                             std::uint64_t budget) const override {
    const auto manifest = std::ranges::find(manifests_, container, &Manifest::path);
    std::multimap<std::string_view, ImageFile*> wanted;
    for (ImageFile* image : images) wanted.emplace(image->path, image);
    const auto rows = (*manifest)->rows();
    while (!wanted.empty() && rows->bytes_read() < budget) {
      throw_if_interrupted();
      auto row = rows->next();
      if (!row) break;
      Sample sample{.part = static_cast<std::uint32_t>(manifest - manifests_.begin())};
      (*manifest)->start_sample(std::move(*row), sample);
      read(sample);
      for (const ImageFile& image : sample.images) {
        const auto [first, last] = wanted.equal_range(image.path);
        for (auto entry = first; entry != last; ++entry) entry->second->bytes = image.bytes;
        wanted.erase(first, last);
      }
    }
    return rows->bytes_read();
  }

  [[nodiscard]] double progress() const override {
    return static_cast<double>(finished_bytes_ + (rows_ ? rows_->bytes_read() : 0)) / std::max<double>(total_bytes_, 1);
  }
  [[nodiscard]] bool has_texts() const override { return true; }
  [[nodiscard]] std::vector<Utterance> conversation_of(const Sample& sample) const override {
    return chat::utterances_of(dialects_[sample.part], sample.row);
  }
  [[nodiscard]] bool has_fixed_types() const override { return manifests_.front()->format() == "parquet"; }
  [[nodiscard]] std::unique_ptr<History> history(const std::string& encoding) const override {
    return manifests_.front()->history(*tree, encoding);
  }
  [[nodiscard]] std::unique_ptr<Sink> writer(const std::string& folder, Purpose /*purpose*/) const override {
    return make_manifest_writer(*this, manifests_, folder);
  }

 private:
  void read(Sample& sample) const {
    const Manifest& manifest = *manifests_[sample.part];
    manifest.parse(sample);
    if (sample.broken) return;
    chat::read_row(dialects_[sample.part], {*tree, manifest.frame, manifest.path}, sample);
    if (sample.split.empty()) sample.split = split_by_folder_or_name(sample.row["split"].text);
  }

  ManifestList manifests_;
  std::vector<chat::Dialect> dialects_;
  std::vector<std::uint64_t> first_indices_;  ///< For each manifest, the index of its first sample.
  std::uint64_t total_bytes_ = 0;

  std::uint32_t part_ = 0;
  std::unique_ptr<RowStream> rows_;
  std::uint64_t finished_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Layout> open_chat(Location& location) {
  chat::Files found = chat::find_files(location);
  if (found.manifests.empty()) return nullptr;
  return std::make_unique<ChatLayout>(std::move(found), location.settings);
}

}  // namespace datavet
