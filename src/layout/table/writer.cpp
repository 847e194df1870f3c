#include "layout/table/writer.hpp"

#include "layout/table/changes.hpp"
#include "util/interrupt.hpp"
#include "util/path.hpp"

namespace datavet::table {
namespace {

void write_corrected_files(const FileTree& tree, const hub::Repository& repository, const hub::RowCounts& rows,
                           const std::set<std::string>& rewritten, const std::string& folder) {
  for (const auto& [path, text] : hub::corrected_files(tree, repository, rows, rewritten)) {
    write_with_folders(join_path(folder, path), text);
  }
}

/// A copy of the images would be as large as the dataset, so clean/ has the indices of the kept rows, from 0.
class IndexWriter : public Sink {
 public:
  IndexWriter(const Layout& layout, const hub::Repository& repository, const std::vector<Shard>& shards,
              std::string folder)
      : layout_(layout), repository_(repository), shards_(shards), folder_(std::move(folder)) {}

  void add(const Sample& sample, const Verdict& verdict) override {
    while (part_ < sample.part) finish_shard();
    ++rows_;
    if (!verdict.quarantined) file().write(fmt::format("{}\n", sample.line - 1));
  }

  void finish() override {
    while (part_ < shards_.size()) finish_shard();
    write_corrected_files(*layout_.tree, repository_, counts_, {}, folder_);
  }

 private:
  BufferedFile& file() {
    if (!file_) file_.emplace(create_with_folders(join_path(folder_, shards_[part_].path + ".indices")));
    return *file_;
  }

  void finish_shard() {
    file().close();
    file_.reset();
    if (!is_damaged(layout_.findings, shards_[part_].path)) counts_[shards_[part_].path] = rows_;
    rows_ = 0;
    ++part_;
  }

  const Layout& layout_;
  const hub::Repository& repository_;
  const std::vector<Shard>& shards_;
  std::string folder_;
  std::size_t part_ = 0;
  std::uint64_t rows_ = 0;
  std::optional<BufferedFile> file_;
  hub::RowCounts counts_;
};

class ShardWriter : public Sink {
 public:
  ShardWriter(const Layout& layout, const hub::Repository& repository, const std::vector<Shard>& shards,
              std::string folder)
      : layout_(layout),
        repository_(repository),
        shards_(shards),
        folder_(std::move(folder)),
        changes_(shards.size()),
        kept_(shards.size()) {}

  void add(const Sample& sample, const Verdict& verdict) override {
    note_change(sample, verdict, repaired_members_folder(folder_), changes_[sample.part]);
    kept_[sample.part] += verdict.quarantined ? 0 : 1;
  }

  /// The repaired images are there only now.
  void finish() override {
    hub::RowCounts counts;
    std::set<std::string> rewritten;
    for (std::size_t i = 0; i < shards_.size(); ++i) {
      throw_if_interrupted();
      const std::string& path = shards_[i].path;
      // Writing it again would lose the rows that cannot be read.
      if (is_damaged(layout_.findings, path)) continue;
      counts[path] = kept_[i];
      forget_failed_repairs(changes_[i]);
      if (changes_[i].empty() && !starts_with_empty_group(shards_[i])) continue;
      const std::string to = join_path(folder_, path);
      make_folders(std::string(parent_of(to)));
      open_table(layout_.tree->open(path))->rewrite(to, changes_[i]);
      rewritten.insert(path);
    }
    write_corrected_files(*layout_.tree, repository_, counts, rewritten, folder_);
  }

 private:
  /// An image that could not be rewritten stays as it is, and the final check names it.
  static void forget_failed_repairs(Changes& changes) {
    for (auto& [index, change] : changes)
      std::erase_if(change.blob_files, [](const auto& blob) { return !is_file(blob.second); });
  }

  const Layout& layout_;
  const hub::Repository& repository_;
  const std::vector<Shard>& shards_;
  std::string folder_;
  std::vector<Changes> changes_;
  std::vector<std::uint64_t> kept_;
};

}  // namespace

std::unique_ptr<Sink> make_writer(const Layout& layout, const hub::Repository& repository,
                                  const std::vector<Shard>& shards, const std::string& folder, Purpose purpose) {
  if (purpose == Purpose::check) return std::make_unique<IndexWriter>(layout, repository, shards, folder);
  return std::make_unique<ShardWriter>(layout, repository, shards, folder);
}

}  // namespace datavet::table
