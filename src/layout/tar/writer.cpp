#include "layout/tar/writer.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <map>
#include <utility>

#include "layout/tar/members.hpp"
#include "util/fail.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet::tar {
namespace {

/// Whether a sample is kept, and its edits. `Fates` is keyed by the number of the sample's first member.
struct Fate {
  bool kept = true;
  std::string record;  ///< Only where there are edits.
  std::vector<Edit> edits;
};
using Fates = std::map<std::uint64_t, Fate>;

class TarWriter {
 public:
  TarWriter(std::string path, int filter) : path_(std::move(path)), archive_(archive_write_new(), archive_write_free) {
    make_folders(std::string(parent_of(path_)));
    check(archive_write_set_format_pax_restricted(archive_.get()));
    check(archive_write_add_filter(archive_.get(), std::max(filter, ARCHIVE_FILTER_NONE)));
    archive_write_set_options(archive_.get(), "gzip:!timestamp");
    check(archive_write_open_filename(archive_.get(), path_.c_str()));
  }

  void add(archive_entry* header, std::string_view content) {
    archive_entry_sparse_clear(header);
    if (archive_entry_filetype(header) == AE_IFREG)
      archive_entry_set_size(header, static_cast<la_int64_t>(content.size()));
    check(archive_write_header(archive_.get(), header));
    if (!content.empty() && archive_write_data(archive_.get(), content.data(), content.size()) != std::ssize(content))
      check(ARCHIVE_FATAL);
  }

  void close() { check(archive_write_close(archive_.get())); }

 private:
  void check(int code) const {
    if (code >= ARCHIVE_WARN) return;
    const int error = archive_errno(archive_.get());
    if (error > 0) fail("cannot write {}: {}", path_, describe_errno(error));
    const char* cause = archive_error_string(archive_.get());
    fail("cannot write {}: {}", path_, cause == nullptr ? "" : cause);
  }

  std::string path_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

/// Applies the sample's edits that fall inside this member. `at` is the offset of the next member in the record.
std::string edited(const Fate& fate, const webdataset::Name& name, std::string content, std::size_t& at) {
  const webdataset::Content holds = webdataset::content_of(name.field);
  if (fate.edits.empty() || !is_in_record(holds) || at > fate.record.size() ||
      fate.record.compare(at, content.size(), content) != 0)
    return content;
  const std::size_t begin = at;
  at += content.size() + sizeof record_separator;
  std::vector<Edit> edits;
  for (const Edit& edit : fate.edits) {
    if (edit.span.begin >= begin && edit.span.end <= begin + content.size())
      edits.push_back({span_between(edit.span.begin - begin, edit.span.end - begin), edit.text, edit.kind});
  }
  return apply_edits(content, std::move(edits), holds == webdataset::Content::json ? Syntax::json : Syntax::text);
}

void rewrite_shard(const Source& source, const std::string& from, const std::string& to, const Fates& fates) {
  TarReader reader(source.open(from));
  TarWriter writer(to, reader.filter());
  const Fate unchanged;
  std::size_t in_record = 0;
  for (std::uint64_t number = 1; const auto member = reader.next(); ++number) {
    if (fates.contains(number)) in_record = 0;
    const auto name = name_of_member(*member);
    const auto after = fates.upper_bound(number);
    const Fate& fate = name && after != fates.begin() ? std::prev(after)->second : unchanged;
    if (!fate.kept) continue;
    if (member->size > max_member_bytes)
      fail("cannot rewrite {}: {} is larger than {}", from, quote(member->name), byte_size(max_member_bytes));
    auto content = reader.read();
    if (content) writer.add(member->header, name ? edited(fate, *name, std::move(*content), in_record) : *content);
  }
  writer.close();
}

class Writer : public Sink {
 public:
  Writer(const FileTree& tree, const std::vector<Shard>& shards, const Findings& findings, std::string folder,
         Purpose purpose)
      : tree_(tree), shards_(shards), findings_(findings), folder_(std::move(folder)), purpose_(purpose) {}

  void add(const Sample& sample, const Verdict& verdict) override {
    while (part_ < sample.part) write_shard();
    const bool kept = !verdict.quarantined;
    changes_ = changes_ || !kept || !verdict.edits.empty();
    if (purpose_ == Purpose::fix)
      fates_[sample.line] = {kept, verdict.edits.empty() ? "" : sample.record, verdict.edits};
    if (purpose_ == Purpose::check && kept) keys_ += printable(sample.key) + "\n";
  }

  void finish() override {
    while (part_ < shards_.size()) write_shard();
  }

 private:
  void write_shard() {
    const std::string& path = shards_[part_].path;
    ++part_;
    const bool damaged = std::ranges::any_of(
        findings_, [&](const Finding& finding) { return finding.source == path && finding.remedy == Remedy::rewrite; });
    if (purpose_ == Purpose::check) {
      write_with_folders(join_path(folder_, path + ".keys"), keys_);
    } else if (changes_ || damaged) {
      rewrite_shard(tree_.source(), tree_.absolute(path), join_path(folder_, path), fates_);
    }
    keys_.clear();
    fates_.clear();
    changes_ = false;
  }

  const FileTree& tree_;
  const std::vector<Shard>& shards_;
  const Findings& findings_;
  std::string folder_;
  Purpose purpose_;
  std::size_t part_ = 0;
  std::string keys_;
  Fates fates_;
  bool changes_ = false;
};

}  // namespace

std::unique_ptr<Sink> make_writer(const FileTree& tree, const std::vector<Shard>& shards, const Findings& findings,
                                  const std::string& folder, Purpose purpose) {
  return std::make_unique<Writer>(tree, shards, findings, folder, purpose);
}

}  // namespace datavet::tar
