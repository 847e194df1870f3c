#include "layout/manifest/manifest.hpp"
#include "layout/table/changes.hpp"
#include "layout/table/shard.hpp"
#include "parse/json.hpp"
#include "util/hash.hpp"
#include "util/path.hpp"

// A Parquet or Arrow file that names image files, such as metadata.parquet.
namespace datavet {
namespace {

class TableRows : public RowStream {
 public:
  TableRows(std::unique_ptr<InputFile> file, std::string path) : size_(file->size()), path_(std::move(path)) {
    try {
      table_ = table::open_table(std::move(file));
    } catch (const table::Damage& damage) {
      table::report_damage(findings_, path_, damage.what());
    }
  }

  std::optional<Frame> next() override {
    try {
      table::Row row;
      while (table_ && (started_ == 0 || !table_->next(row))) {
        if (started_ == table_->description.groups.size()) return std::nullopt;
        ++started_;
        table_->start(started_ - 1);
      }
      if (!table_) return std::nullopt;
      table::report_skipped_cells(row, path_, skipped_, findings_);
      ++rows_;
      offset_ += row.json.size();
      return Frame{.text = std::move(row.json), .line = rows_, .offset = offset_};
    } catch (const table::Damage& damage) {
      table::report_damage(findings_, path_, damage.what(), rows_ + 1);
      table_.reset();
      return std::nullopt;
    }
  }

  [[nodiscard]] std::uint64_t bytes_read() const override {
    const std::uint64_t all = table_ ? table_->description.rows.value_or(0) : 0;
    return all == 0 ? size_
                    : static_cast<std::uint64_t>(static_cast<double>(size_) * static_cast<double>(rows_) /
                                                 static_cast<double>(all));
  }

  void report_oddities(Findings& findings) const override {
    findings.insert(findings.end(), findings_.begin(), findings_.end());
  }
  [[nodiscard]] bool is_damaged() const override { return !table_; }

 private:
  std::uint64_t size_;
  std::string path_;
  std::unique_ptr<table::Table> table_;
  std::size_t started_ = 0;  ///< The number of groups.
  std::uint64_t rows_ = 0;
  std::uint64_t offset_ = 0;
  std::set<std::string> skipped_;
  Findings findings_;
};

class TableHistory : public History {
 public:
  using History::History;

  [[nodiscard]] std::vector<std::uint64_t> old_pieces(const std::string& file, const OldCopy& old_copy) const override {
    std::vector<std::uint64_t> pieces;
    TableRows rows(old_copy.source.open(old_copy.path), file);
    while (const auto row = rows.next()) pieces.push_back(hash64(row->text));
    return pieces;
  }
};

class TableWriter : public Sink {
 public:
  TableWriter(const Manifest& manifest, std::string to, bool is_damaged)
      : manifest_(manifest), to_(std::move(to)), is_damaged_(is_damaged) {}

  void add(const Sample& sample, const Verdict& verdict) override { table::note_change(sample, verdict, "", changes_); }

  void finish() override {
    // Writing a damaged file again would lose the rows that cannot be read.
    if (changes_.empty() || is_damaged_) return;
    make_folders(std::string(parent_of(to_)));
    table::open_table(manifest_.source.open(manifest_.absolute))->rewrite(to_, changes_);
  }

 private:
  const Manifest& manifest_;
  std::string to_;
  bool is_damaged_;
  table::Changes changes_;
};

class TableManifest : public Manifest {
 public:
  using Manifest::Manifest;

  [[nodiscard]] std::string_view format() const override { return "parquet"; }
  [[nodiscard]] std::unique_ptr<RowStream> rows() const override {
    return std::make_unique<TableRows>(source.open(absolute), path);
  }
  [[nodiscard]] bool is_past_first_block(const Frame& /*row*/, std::uint64_t /*number*/) const override {
    return false;
  }
  [[nodiscard]] bool keeps_text_between_rows() const override { return false; }

  [[nodiscard]] std::unique_ptr<History> history(const FileTree& tree, const std::string& /*encoding*/) const override {
    return std::make_unique<TableHistory>(tree, "");
  }
  [[nodiscard]] std::unique_ptr<Sink> own_writer(const std::string& to, const Findings& found) const override {
    return std::make_unique<TableWriter>(*this, to, table::is_damaged(found, path));
  }

  void parse(Sample& sample) const override {
    sample.syntax = Syntax::json;
    ParsedJson json = parse_json(sample.record);
    if (json.error.empty()) {
      sample.row = std::move(json.value);
    } else {
      report_malformed(sample, json.error);
    }
  }
};

}  // namespace

std::unique_ptr<Manifest> open_table_manifest(const FileTree& tree, std::string_view path) {
  return std::make_unique<TableManifest>(tree, path, "");
}

}  // namespace datavet
