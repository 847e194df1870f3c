#include "judge/groups.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "layout/rows/split_column.hpp"

namespace datavet {
namespace {

const Rule group_leak{{
    .id = "group-leak",
    .topic = Topic::duplicates,
    .severity = Severity::warning,
    .finds =
        "A value of the column that --group-by names, such as one patient or one video, that is in several splits.",
    .effect = "The model is evaluated on a subject that it has seen, so it seems better than it is.",
    .cure = "Move all the samples of the group to one split.",
}};

constexpr std::size_t most_splits = 1000;

}  // namespace

void Groups::add(const Sample& sample) {
  if (settings_.split_column.empty() && settings_.group_by.empty()) return;
  ++samples_;
  if (first_columns_.empty()) {
    for (const Value& cell : sample.row_as_written().items) first_columns_.push_back(cell.key);
  }
  with_split_ += grouping_cell(sample, settings_.split_column).empty() ? 0 : 1;
  const std::string* split = &*splits_.insert(sample.split).first;
  if (splits_.size() > most_splits && !settings_.split_column.empty()) {
    fail(
        "--split-column: {} has more than {} values, so it does not hold splits. For a patient or a video, use "
        "--group-by",
        quote(settings_.split_column), grouped(most_splits));
  }
  const std::string group = grouping_cell(sample, settings_.group_by);
  if (group.empty()) return;
  ++with_group_;
  if (sample.split.empty()) return;
  std::vector<InSplit>& places = groups_[group];
  auto place = std::ranges::find(places, split, &InSplit::split);
  if (place == places.end()) place = places.insert(place, {split});
  ++place->samples;
}

void Groups::require_column(std::uint64_t rows, std::string_view flag, const std::string& column) const {
  if (rows > 0 || samples_ == 0) return;
  if (first_columns_.empty())
    fail("--{}: no sample has the column {}, which must be in a table of the samples", flag, quote(column));
  fail("--{}: no row has a value in the column {}{}", flag, quote(column), did_you_mean(column, first_columns_));
}

void Groups::finish(Dataset& dataset, Findings& findings) const {
  const auto lacking = [&](std::uint64_t having) {
    return having == samples_ ? ""
                              : fmt::format(", except for {} without a value", counted(samples_ - having, "sample"));
  };
  if (const std::string& column = settings_.split_column; !column.empty()) {
    require_column(with_split_, "split-column", column);
    dataset.traits.push_back(fmt::format("splits are in the column {}{}", quote(column), lacking(with_split_)));
  }
  const std::string& column = settings_.group_by;
  if (column.empty()) return;
  require_column(with_group_, "group-by", column);
  if (splits_.size() - splits_.count("") < 2) {
    dataset.traits.push_back(
        fmt::format("no leak of {} was looked for, since there is one split (see --split-column)", quote(column)));
    return;
  }
  dataset.traits.push_back(
      fmt::format("{} in the column {}{}", counted(groups_.size(), "group"), quote(column), lacking(with_group_)));

  std::map<std::string, std::vector<std::string>> leaks;
  for (const auto& [group, places] : groups_) {
    if (places.size() == 1) continue;
    for (const auto& [split, samples] : places)
      leaks[group].push_back(fmt::format("{} ({})", quote(*split), counted(samples, "sample")));
  }
  for (const auto& [group, places] : leaks)
    report(findings, group_leak, "the value {} of {} is in the splits {}", quote(group), quote(column), listed(places))
        .in(column);
}

}  // namespace datavet
