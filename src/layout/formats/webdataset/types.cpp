#include "layout/formats/webdataset/types.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "base/wire.hpp"
#include "layout/formats/webdataset/loader.hpp"

namespace datavet::webdataset {
namespace {

using Kind = Value::Kind;

const Rule first_samples{{
    .id = "tar-first-samples",
    .topic = Topic::webdataset,
    .severity = Severity::warning,
    .finds = "A member or .json field whose type does not match the first five samples of the last split's first "
             "shard, or a field that is an integer in some of those five samples and a float in others.",
    .effect = "webdataset reads the value, but Hugging Face infers all types from the first five samples of one shard. "
              "It then crashes, silently truncates 2.7 to 2, or drops the field.",
    .cure = "Give the first samples a value for every field. In a field of floats, write whole numbers as floats too, "
            "as in 1.0.",
}};

/// Beyond these limits, keys are assumed to be data rather than field names, and are not tracked.
constexpr std::size_t most_fields = 2000;
constexpr std::size_t longest_path = 200;

/// Calls `visit(path, item)` for each item of a container, and goes into those for which it returns true.
template <class Visit>
void walk(const Value& container, std::string& path, const Visit& visit) {
  const std::size_t length = path.size();
  for (const Value& item : container.items) {
    if (length + item.key.size() > longest_path) continue;
    if (container.is(Kind::list)) {
      path += "[]";
    } else {
      path += length == 0 ? item.key : "." + item.key;
    }
    if (visit(path, item)) walk(item, path, visit);
    path.resize(length);
  }
}

/// The type of each field. A field that has both integers and floats within one sample counts as a float.
std::map<std::string, Kind> kinds_in(const Value& row) {
  std::map<std::string, Kind> kinds;
  std::string root;
  walk(row, root, [&](const std::string& path, const Value& value) {
    if (kinds.size() == most_fields && !kinds.contains(path)) return false;
    Kind& kind = kinds.try_emplace(path, Kind::null).first->second;
    if (kind == Kind::null || (kind == Kind::integer && value.is(Kind::real))) kind = value.kind;
    return true;
  });
  return kinds;
}

/// Describes what the first samples have instead of this value. Empty if it fits, or if the column rules report it.
std::string_view misfit(const Kind* settled, const Value& value) {
  if (value.is_missing()) return {};
  if (settled == nullptr) return "no value";
  if (*settled == Kind::null) return "only null";
  const bool is_cut =
      *settled == Kind::integer && std::isfinite(value.number) && value.number != std::floor(value.number);
  return is_cut ? "only integers" : "";
}

}  // namespace

std::size_t shard_for_types(std::span<const std::string> splits) {
  for (const char* split : {"test", "validation", "train"}) {
    if (const auto first = std::ranges::find(splits, split); first != splits.end()) return first - splits.begin();
  }
  return 0;
}

Types::Types(std::span<const Value> rows, std::string shard, Findings& findings) : shard_(std::move(shard)) {
  for (const Value& row : rows) {
    for (const auto& [path, kind] : kinds_in(row)) {
      Kind& settled = kinds_.try_emplace(path, Kind::null).first->second;
      if (settled == Kind::null) settled = kind;
      if (std::min(settled, kind) != Kind::integer || std::max(settled, kind) != Kind::real) continue;
      report(findings, first_samples, "{} is an integer in some of the first samples, and a float in others",
             quote(path))
          .at(shard_)
          .in(path);
      // Change the type so that the field is not reported again.
      settled = Kind::string;
    }
  }
}

void Types::check(const Value& row, std::set<std::string>& said, Findings& findings) const {
  // If the first samples have no .json, the whole member is lost, and that is reported separately.
  if (kinds_.empty() || kinds_.size() >= most_fields) return;
  constexpr std::size_t most_findings = 10;
  std::string root;
  walk(row, root, [&](const std::string& path, const Value& value) {
    const auto settled = kinds_.find(path);
    const std::string_view held = misfit(settled == kinds_.end() ? nullptr : &settled->second, value);
    if (held.empty()) return settled != kinds_.end() && settled->second == value.kind;
    if (said.size() < most_findings && said.insert(path).second) {
      report(findings, first_samples, "{} is {}, but the first samples of {} have {} for it", quote(path), show(value),
             shard_, held)
          .in(path);
    }
    return false;
  });
}

std::string Types::bytes() const {
  std::string bytes = wire::encode(shard_);
  for (const auto& [field, kind] : kinds_) bytes += wire::encode_all(field, kind);
  return bytes;
}

void report_lost_members(Findings& findings, std::string_view shard, const std::set<std::string>& fields) {
  report(findings, first_samples, "the first samples lack {}, which Hugging Face then leaves out of every split",
         listed_fields(fields))
      .at(shard)
      .advise("With Hugging Face, load this split separately from the others, or pass features=.");
}

}  // namespace datavet::webdataset
