#include "pipeline/diff/table.hpp"

#include <unordered_map>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "base/interrupt.hpp"
#include "base/parse/json.hpp"
#include "base/text.hpp"
#include "output/samples/sample_file.hpp"

namespace datavet::diff {
namespace {

/// A record has at most 64 MiB, and escapes can make its text six times as long.
constexpr std::size_t longest_line = 8 * max_record_bytes;
constexpr std::size_t shortest_line = 64;
/// Past this many in a split, the labels are not classes that a person compares.
constexpr std::size_t most_classes = 100'000;

[[noreturn]] void refuse_damaged(const std::string& name, std::string_view cause) {
  fail("the results in {} are damaged: {}. Check that version of the dataset again, or give the dataset itself", name,
       cause);
}

std::uint64_t hash_of_targets(const Line& line) {
  std::uint64_t hash = 0;
  for (const std::string_view member :
       {line.label, line.other_labels, line.text, line.boxes, line.box_labels, line.mask_content, line.details}) {
    if (!member.empty()) hash = hash64(member, hash);
  }
  return hash;
}

}  // namespace

Line Line::of(std::string_view json, bool with_size) {
  using Member = std::pair<std::string_view, std::string_view Line::*>;
  // They are in the order in which they are written, so the search for each goes on from the one before.
  static constexpr auto members = std::to_array<Member>({{"id", &Line::id},
                                                         {"split", &Line::split},
                                                         {"path", &Line::path},
                                                         {"content", &Line::content},
                                                         {"embedded", &Line::embedded},
                                                         {"key", &Line::key},
                                                         {"label", &Line::label},
                                                         {"other_labels", &Line::other_labels},
                                                         {"text", &Line::text},
                                                         {"boxes", &Line::boxes},
                                                         {"box_labels", &Line::box_labels},
                                                         {"mask_content", &Line::mask_content},
                                                         {"details", &Line::details},
                                                         {"rules", &Line::rules},
                                                         {"width", &Line::width},
                                                         {"height", &Line::height}});
  Line line;
  const auto* next = members.begin();
  for (JsonMembers member(json); member.next();) {
    const auto* known = std::ranges::find(next, members.end(), member.key, &Member::first);
    if (known == members.end()) continue;
    line.*known->second = member.value.of(json);
    if (member.key == (with_size ? "height" : "rules")) break;
    next = known + 1;
  }
  return line;
}

Value value_of(std::string_view member) { return member.empty() ? Value() : parse_json(member).value; }

/// Fills in a table from the lines of its file.
class Table::Reader {
 public:
  Reader(Table& table, const std::string& name) : table_(table), name_(name) {}

  /// Returns the checksum of the lines.
  std::uint64_t read_all() {
    std::string pending;
    std::uint64_t offset = 0;
    for_each_block(*table_.file_, [&](std::string_view block) {
      throw_if_interrupted();
      for (std::size_t end = block.find('\n'); end != std::string_view::npos; end = block.find('\n')) {
        const std::string_view text =
            pending.empty() ? block.substr(0, end) : std::string_view(pending.append(block, 0, end));
        add(trim(text), offset);
        offset += text.size() + 1;
        pending.clear();
        block.remove_prefix(end + 1);
      }
      pending += block;
      if (pending.size() > longest_line) refuse_damaged(name_, "a line of samples.jsonl has no end");
    });
    add(trim(pending), offset);
    name_classes();
    return checksum_;
  }

 private:
  void add(std::string_view text, std::uint64_t offset) {
    if (text.empty()) return;
    checksum_ += hash64(text);
    const Line line = Line::of(text);
    if (line.id.empty() || line.rules.empty())
      refuse_damaged(name_, fmt::format("line {} of samples.jsonl is no sample", grouped(table_.entries.size() + 1)));
    Entry entry{.name = hash64(line.id),
                .content = line.content.empty() ? 0 : hash64(line.content),
                .targets = hash_of_targets(line),
                .offset = offset,
                .rules = number_of_rules(line.rules),
                .split = number_of_split(line.split)};
    if (line.path.empty() && line.content.empty()) {
      // A sample without an image is known by what it says.
      entry.content = entry.targets != 0 ? entry.targets : entry.name;
    } else if (line.embedded.empty()) {
      entry.naming = Entry::Naming::path;
    } else if (table_.layout == "webdataset") {
      entry.naming = Entry::Naming::key;
      entry.name = hash64(line.key);
    }
    table_.entries.push_back(entry);
    ++table_.splits[entry.split].samples;
    if (table_.labels_are_classes) count_classes(line.label, entry.split);
    table_.boxes += count_classes(line.box_labels, entry.split);
  }

  std::uint32_t number_of_rules(std::string_view json) {
    const auto [known, is_new] = rule_numbers_.try_emplace(hash64(json), table_.rule_lists.size());
    if (is_new) {
      std::vector<std::string>& rules = table_.rule_lists.emplace_back();
      for (const Value& rule : value_of(json).items) rules.push_back(rule.text);
    }
    return known->second;
  }

  std::uint16_t number_of_split(std::string_view json) {
    const auto [known, is_new] = split_numbers_.try_emplace(hash64(json), table_.splits.size());
    if (is_new) {
      if (table_.splits.size() == UINT16_MAX)
        fail("{} has more splits than the limit of {}", name_, grouped(UINT16_MAX));
      table_.splits.push_back({value_of(json).text});
      classes_.emplace_back();
    }
    return known->second;
  }

  /// Takes a class or a list of classes, and returns how many there are.
  std::uint64_t count_classes(std::string_view json, std::uint16_t split) {
    if (json.starts_with('[')) json = json.substr(1, json.size() - 2);
    std::uint64_t count = 0;
    for (; !json.empty(); ++count) {
      const std::size_t size = json.starts_with('"') ? end_of_string(json, 0) : std::min(json.find(','), json.size());
      auto& counts = classes_[split];
      auto known = counts.find(json.substr(0, size));
      if (known == counts.end() && counts.size() < most_classes) known = counts.emplace(json.substr(0, size), 0).first;
      if (known != counts.end()) ++known->second;
      json = trim(json.substr(std::min(size + 1, json.size())));
    }
    return count;
  }

  void name_classes() {
    for (std::size_t split = 0; split < classes_.size(); ++split) {
      for (const auto& [json, count] : classes_[split]) {
        const Value name = value_of(json);
        if (!name.is_missing() && !name.is_container()) table_.splits[split].classes[name.text] += count;
      }
    }
  }

  Table& table_;
  const std::string& name_;
  std::uint64_t checksum_ = 0;
  std::unordered_map<std::uint64_t, std::uint32_t> rule_numbers_;
  std::unordered_map<std::uint64_t, std::uint16_t> split_numbers_;
  std::vector<std::map<std::string, std::uint64_t, std::less<>>> classes_;  ///< For each split, by their JSON.
};

void Table::read_description(const Value& summary, const std::string& name) {
  const Value& description = summary["samples_file"];
  if (description.is_missing() || !file_) {
    fail(
        "{} has no samples.jsonl, which earlier releases of datavet and commands other than check do not write. Check "
        "that version of the dataset again, or give the dataset itself",
        name);
  }
  if (const Value& version = description["format_version"]; version.integer != SampleFile::format_version) {
    fail("the samples.jsonl in {} has format version {}, and this datavet reads version {}. Use a newer datavet", name,
         show(version), SampleFile::format_version);
  }
  if (description["labels_withheld"].number != 0)
    fail("the results in {} hold no labels, since those lay outside the dataset. Check it again with --allow-outside",
         name);
  root = summary["root"].text;
  layout = summary["layout"].text;
  labels_are_classes = description["labels_are_classes"].number != 0;
  for (const Value& index : description["class_indices"].items) {
    class_indices.emplace(index.key, index.integer);
    class_list.push_back(index.key);
  }
  for (const Value& level : description["severities"].items) severities_[level.key] = parse_severity(level.text);
  for (const Value& count : description["findings_of_dataset"].items) findings_of_dataset[count.key] = count.integer;
}

Table::Table(std::unique_ptr<InputFile> file, const std::string& summary_json, const std::string& name)
    : file_(std::move(file)) {
  // The statistics of a dataset with very many classes would be past the limits of the parser.
  Value summary{.kind = Value::Kind::object};
  const std::string_view text = trim(summary_json);
  for (JsonMembers member(text); member.next();) {
    if (!is_one_of(member.key, {"root", "layout", "samples", "samples_file"})) continue;
    ParsedJson parsed = parse_json(member.value.of(text));
    if (!parsed.error.empty()) refuse_damaged(name, "summary.json is not valid JSON");
    summary.items.emplace_back(std::move(parsed.value)).key = member.key;
  }
  if (!text.starts_with('{') || !text.ends_with('}')) refuse_damaged(name, "summary.json is not valid JSON");
  read_description(summary, name);

  const auto samples = static_cast<std::uint64_t>(summary["samples"].integer);
  entries.reserve(std::min(samples, file_->size() / shortest_line));
  const std::uint64_t checksum = Reader(*this, name).read_all();
  if (entries.size() != samples)
    refuse_damaged(name, fmt::format("samples.jsonl has {}, and summary.json says {}",
                                     counted(entries.size(), "sample"), grouped(samples)));
  if (to_hex(checksum) != summary["samples_file"]["checksum"].text)
    refuse_damaged(name, "samples.jsonl has been changed, or is from another check than summary.json");
}

std::string Table::line(std::size_t sample) const {
  const std::uint64_t end = sample + 1 < entries.size() ? entries[sample + 1].offset : file_->size();
  return file_->bytes_at(entries[sample].offset, end - entries[sample].offset);
}

std::string Table::class_at(std::int64_t index) const {
  return index >= 0 && index < std::ssize(class_list) ? class_list[index] : std::to_string(index);
}

Severity Table::severity(const std::string& rule) const {
  const auto known = severities_.find(rule);
  return known == severities_.end() ? Severity::off : known->second;
}

}  // namespace datavet::diff
