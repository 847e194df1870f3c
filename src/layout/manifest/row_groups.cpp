#include "layout/manifest/row_groups.hpp"

#include <algorithm>
#include <unordered_map>

#include "layout/manifest/roles.hpp"
#include "util/interrupt.hpp"

namespace datavet {
namespace {

void move_written_spans(Value& value, std::uint32_t by) {
  if (!value.span.empty()) value.span = {value.span.begin + by, value.span.end + by};
  for (Value& item : value.items) move_written_spans(item, by);
}

/// Two spellings of a path may lead to one file. Returns an empty string for a row that names none.
std::string image_of(const FileTree& tree, const Manifest& manifest, const Schema& schema, Sample& row) {
  if (row.broken) {
    salvage_picture(schema, tree, manifest, row);
  } else if (const auto paths = values_of(row.row, schema.paths.front().name);
             paths.size() == 1 && !paths.front()->text.empty()) {
    locate(tree, manifest.frame, *paths.front(), "", row);
  }
  return row.images.empty() ? "" : row.images.front().path;
}

}  // namespace

class RowGroups::Writer : public Sink {
 public:
  Writer(const RowGroups& groups, std::unique_ptr<Sink> manifests)
      : groups_(groups), manifests_(std::move(manifests)), is_dropped_(groups.rows_.size()) {}

  void add(const Sample& sample, const Verdict& verdict) override {
    const std::vector<std::size_t>& rows = groups_.groups_[sample.index];
    if (verdict.quarantined) {
      for (const std::size_t row : rows) is_dropped_[row] = true;
      return;
    }
    if (verdict.edits.empty() && sample.original.empty()) return;

    std::vector<Edit> edits = verdict.edits;
    std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return edit.span.begin; });
    auto edit = edits.begin();
    std::size_t begin = 0;
    for (const std::size_t row : rows) {
      const std::size_t end = begin + groups_.parse(groups_.rows_[row]).record.size();
      std::vector<Edit>& own = edits_[row];
      for (; edit != edits.end() && edit->span.begin <= end; ++edit) {
        const bool removes_row =
            edit->kind == Edit::Kind::removal && edit->span.begin == begin && edit->span.end == end;
        if (removes_row) is_dropped_[row] = true;
        own.push_back({span_between(edit->span.begin - begin, edit->span.end - begin), edit->text, edit->kind});
      }
      begin = end + 1;
    }
  }

  void finish() override {
    for (std::size_t position = 0; position < groups_.rows_.size(); ++position) {
      throw_if_interrupted();
      const Row& row = groups_.rows_[position];
      const auto edits = edits_.find(position);
      if (edits == edits_.end()) {
        manifests_->add({.part = row.part, .line = row.line, .record = row.text, .ends_in_crlf = row.ends_in_crlf},
                        {.quarantined = is_dropped_[position]});
      } else {
        const Sample parsed = groups_.parse(row);
        manifests_->add(parsed,
                        {.findings = parsed.findings, .quarantined = is_dropped_[position], .edits = edits->second});
      }
    }
    manifests_->finish();
  }

 private:
  const RowGroups& groups_;
  std::unique_ptr<Sink> manifests_;
  std::vector<bool> is_dropped_;
  /// Has an entry for each row of a sample that is repaired.
  std::unordered_map<std::size_t, std::vector<Edit>> edits_;
};

RowGroups::RowGroups(const FileTree& tree, const ManifestList& manifests, const Schema& schema, Findings& findings)
    : manifests_(manifests) {
  for (std::uint32_t part = 0; part < manifests.size(); ++part) {
    const Manifest& manifest = *manifests[part];
    const std::size_t earlier = rows_.size();
    std::unordered_map<std::string, std::size_t> by_image;
    const auto stream = manifest.rows();
    while (auto frame = stream->next()) {
      throw_if_interrupted();
      rows_.push_back({std::move(frame->text), frame->line, part, frame->line_ending.size() == 2, frame->too_long});
      Sample row = parse(rows_.back());
      const std::string image = image_of(tree, manifest, schema, row);
      const std::size_t group =
          image.empty() ? groups_.size() : by_image.try_emplace(image, groups_.size()).first->second;
      if (group == groups_.size()) groups_.emplace_back();
      groups_[group].push_back(rows_.size() - 1);
    }
    manifest.report_whole_file(*stream, rows_.size() - earlier, findings);
  }
}

Sample RowGroups::parse(const Row& row) const {
  const Manifest& manifest = *manifests_[row.part];
  Sample sample{.part = row.part};
  manifest.start_sample(
      {.text = row.text, .line_ending = row.ends_in_crlf ? "\r\n" : "\n", .line = row.line, .too_long = row.too_long},
      sample);
  manifest.parse(sample);
  return sample;
}

std::vector<Sample> RowGroups::rows_of(std::size_t group) const {
  std::vector<Sample> parsed;
  std::size_t begin = 0;
  for (const std::size_t position : groups_[group]) {
    Sample& row = parsed.emplace_back(parse(rows_[position]));
    move_written_spans(row.row, static_cast<std::uint32_t>(begin));
    row.row.span = span_between(begin, begin + row.record.size());
    begin = row.row.span.end + 1;
  }
  return parsed;
}

std::unique_ptr<Sink> RowGroups::writer(const Layout& layout, const std::string& folder) const {
  return std::make_unique<Writer>(*this, make_manifest_writer(layout, manifests_, folder));
}

}  // namespace datavet
