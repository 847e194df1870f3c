#include "pipeline/ci/earlier_settings.hpp"

#include "base/file.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "datavet/error.hpp"
#include "model/settings/config_file.hpp"
#include "model/settings/profile.hpp"

#include "source/folder_source.hpp"

namespace datavet::ci {
namespace {

/// The files that settings are read from, as they were at the commit.
class EarlierFiles {
 public:
  EarlierFiles(const std::string& folder, const std::string& since, Commit::Choice choice)
      : folder_(real_path(folder)), commit_(folder, since, choice), changed_(commit_.changed_files()) {}

  [[nodiscard]] bool has_history() const { return !commit_.id().empty(); }
  /// Whether a file that was asked for differs from the commit's.
  [[nodiscard]] bool has_met_change() const { return has_met_change_; }

  bool existed(const std::string& path) {
    const auto changed = changed_path(path);
    return changed ? commit_.file(*changed).has_value() : is_file_anywhere(path);
  }

  /// The same, but false also for a file outside the dataset that git does not track.
  bool was_committed(const std::string& path) {
    return existed(path) &&
           !commit_.lacks(relative_path(folder_, join_path(real_path(parent_of(path)), name_of(path))));
  }

  std::unique_ptr<InputFile> open(const std::string& path) {
    const auto changed = changed_path(path);
    const auto old = changed ? commit_.file(*changed) : std::nullopt;
    if (!old) return open_anywhere(path);
    return std::make_unique<MemoryFile>(path, read_file(old->path, SIZE_MAX));
  }

  void forget_changes() { has_met_change_ = false; }

 private:
  /// The name by which git reports the file, or the link that leads to it, as changed.
  std::optional<std::string> changed_path(const std::string& path) {
    for (const std::string& real : {join_path(real_path(parent_of(path)), name_of(path)), real_path(path)}) {
      std::string relative = relative_path(folder_, real);
      if (!changed_.contains(relative)) continue;
      has_met_change_ = true;
      return relative;
    }
    return std::nullopt;
  }

  std::string folder_;
  Commit commit_;
  std::set<std::string, std::less<>> changed_;
  bool has_met_change_ = false;
};

/// Whether the setting decides what is checked or what fails, rather than how the dataset is read.
bool judges(const Assignment& line) {
  const std::string option = line.option();
  if (option == "layout") return line.values == std::vector<std::string>{"images"};
  if (option.ends_with("-column")) return line.values == std::vector<std::string>{"none"};
  return is_one_of(
      option,
      {"rules",       "set",          "min-side", "max-side",    "min-aspect",      "max-aspect",  "max-pixels",
       "num-classes", "ignore-index", "task",     "precision",   "max-tokens",      "decisions",   "semantic",
       "smoke",       "limit",        "doctor",   "require-gpu", "min-free-memory", "fail-on",     "max-quarantined",
       "baseline",    "exit-zero",    "fast",     "frozen",      "group-by",        "split-column"});
}

/// The profile, baseline or file of decisions that a setting names; empty if it names none.
std::string named_file(const Assignment& line) {
  if (line.values.size() != 1) return {};
  const bool is_profile = line.option() == "rules" && line.values.front().find_first_of("./") != std::string::npos;
  if (!is_profile && !is_one_of(line.option(), {"baseline", "decisions"})) return {};
  return absolute_path(join_path(line.folder, line.values.front()));
}

using Spelled = std::vector<std::pair<std::string, std::vector<std::string>>>;

Spelled in_any_order(const std::vector<Assignment>& assignments) {
  Spelled spelled;
  for (const Assignment& line : assignments) spelled.emplace_back(line.option(), line.values);
  std::ranges::sort(spelled);
  return spelled;
}

/// Adds the lines that judged the dataset at the commit.
void add_earlier_lines(GivenSettings& settings, const std::shared_ptr<EarlierFiles>& files) {
  // Classes may change with the dataset, but without any, the labels would be checked against less.
  const auto gives_classes = [](const Assignment& line) { return line.name.ends_with("classes"); };
  const bool has_classes = std::ranges::any_of(settings.assignments, gives_classes);
  for (auto place = settings.places.rbegin(); place != settings.places.rend(); ++place) {
    if (!files->existed(*place)) continue;
    std::vector<Assignment> lines = read_config_file(*place, std::bind_front(&EarlierFiles::open, files));
    std::erase_if(lines,
                  [&](const Assignment& line) { return !judges(line) && (has_classes || !gives_classes(line)); });
    // Naming more classes must not get round the number that the model has.
    if (std::ranges::count(lines, "num-classes", &Assignment::option) > 0)
      std::erase_if(settings.assignments,
                    [](const Assignment& line) { return !line.is_flag() && line.name == "classes"; });
    add_below(std::move(lines), settings.assignments);
  }
}

/// Makes the settings read the commit's profile, baseline and decisions. Returns whether any of those has changed.
bool use_earlier_files(GivenSettings& settings, const std::shared_ptr<EarlierFiles>& files) {
  files->forget_changes();
  // A file that the change has added cannot be used, and neither can a baseline that it has removed.
  std::erase_if(settings.assignments, [&](const Assignment& line) {
    const std::string file = named_file(line);
    if (file.empty()) return false;
    return files->existed(file) ? line.option() == "baseline" && !is_file_anywhere(file) : is_file_anywhere(file);
  });
  for (Assignment& line : settings.assignments) {
    if (!named_file(line).empty()) line.open = std::bind_front(&EarlierFiles::open, files);
  }
  // A profile may extend further files.
  load_profile(make_settings(settings), "plain");
  return files->has_met_change();
}

/// Null without a history. The check itself says what is wrong with a path that git cannot track.
std::shared_ptr<EarlierFiles> earlier_files_of(const std::string& dataset_path, const std::string& ref,
                                               Commit::Choice choice) {
  const std::string path = absolute_path(dataset_path);
  if (ref.empty() || !is_local(*source_for(path)) || (!is_folder(path) && !is_file(path))) return nullptr;
  const auto files = std::make_shared<EarlierFiles>(is_folder(path) ? path : std::string(parent_of(path)), ref, choice);
  return files->has_history() ? files : nullptr;
}

}  // namespace

std::shared_ptr<const Settings> settings_at_commit(const GivenSettings& now, const std::string& dataset_path,
                                                   const std::string& ref, Commit::Choice choice) {
  const auto files = earlier_files_of(dataset_path, ref, choice);
  if (!files) return nullptr;
  SettingsRequest request{.dataset_path = dataset_path,
                          .exists = std::bind_front(&EarlierFiles::was_committed, files),
                          .open = std::bind_front(&EarlierFiles::open, files)};
  if (now.places != config_file_places(dataset_path)) request.config = now.places.empty() ? "none" : now.places.front();
  for (const Assignment& line : now.assignments) {
    if (line.is_flag()) request.flags.emplace_back(line).open = request.open;
  }
  try {
    Settings settings = make_settings(gather_settings(request));
    // They serve only to read that version and to run the rules on it.
    settings.semantic = {};
    settings.repairs = {};
    settings.group_by.clear();
    return std::make_shared<const Settings>(std::move(settings));
  } catch (const Error&) {
    return nullptr;
  }
}

std::optional<GivenSettings> settings_before_change(const GivenSettings& now, const std::string& dataset_path,
                                                    const std::string& since) {
  const auto files = earlier_files_of(dataset_path, since, Commit::Choice::merge_base);
  if (!files) return std::nullopt;

  GivenSettings defaults = now;
  std::erase_if(defaults.assignments, [](const Assignment& line) { return !line.is_flag() && judges(line); });
  GivenSettings before = defaults;
  bool files_differ = false;
  try {
    add_earlier_lines(before, files);
    files_differ = use_earlier_files(before, files);
  } catch (const Error&) {
    // The change may be the one that corrects a settings file. It is then held to the flags and the defaults.
    before = defaults;
    files_differ = use_earlier_files(before, files);
  }
  if (!files_differ && in_any_order(before.assignments) == in_any_order(now.assignments)) return std::nullopt;
  return before;
}

}  // namespace datavet::ci
