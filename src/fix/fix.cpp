#include "fix/fix.hpp"

#include <unistd.h>

#include <filesystem>

#include "fix/files.hpp"
#include "util/fail.hpp"
#include "util/file_identity.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet::fix {
namespace {

/// One repair can bring another to light, so a fix goes on until it finds nothing to do.
constexpr int most_rounds = 6;

bool overlap(const std::string& first, const std::string& second) {
  return path_within(real_path(first), real_path(second)) || path_within(real_path(second), real_path(first));
}

bool holds_anything(const std::string& folder) {
  return exists(folder) && !(is_folder(folder) && std::filesystem::is_empty(folder));
}

[[noreturn]] void refuse_other_data(const std::string& folder) {
  fail("--to: {} holds other data; choose a folder that is new or empty", display_path(folder));
}

/// A copy would lack what could not be read, and would then pass its check.
void refuse_partial_copy(const Plan& plan) {
  for (const RuleCount& rule : plan.summary.rules) {
    if (rule.severity != Severity::error || !is_one_of(rule.rule->id, {"unreadable-folder", "broken-link"})) continue;
    const Finding& first = rule.examples.front();
    fail("--to: the copy would lack {}: {}. {}", quote(first.path), first.what, rule.rule->cure);
  }
}

/// Removes a half-built copy, however the run ends.
struct Scaffold {
  std::string folder;
  ~Scaffold() {
    if (!folder.empty()) remove_tree(folder);
  }
};

class Fixer {
 public:
  Fixer(const Request& request, Settings settings, const ProgressListener& progress)
      : request_(request),
        settings_(std::move(settings)),
        progress_(progress),
        check_(open(request.path)),
        root_(check_->layout->dataset.root) {}

  Result run() {
    const bool in_place = request_.to.empty();
    const std::string backup = request_.backup.empty() ? default_backup_folder(root_) : request_.backup;
    in_place ? check_backup(backup) : check_destination();
    const Descriptor lock = in_place && !request_.dry_run ? lock_folder(root_) : Descriptor();
    OutFolder out(choose_out_folder(settings_.out, root_));
    if (!in_place && path_within(real_path(request_.to), real_path(out.path()))) fail("--out may not be inside --to");
    work_ = join_path(out.staging(), "work");
    const std::string log_file = join_path(out.staging(), "changes.jsonl");
    log_.emplace(log_file);

    const Plan first = plan();
    result_.samples = first.summary.samples;
    if (!in_place) refuse_partial_copy(first);
    if (request_.dry_run) {
      log_->close();
      request_.dry_run(log_file);
      result_.final_check = first.summary;
      return result_;
    }
    // What the first round writes is UTF-8, and must not be decoded a second time.
    if (!first.empty() && !settings_.encoding.empty() && !settings_.encoding.starts_with("utf-8,"))
      settings_.encoding.insert(0, "utf-8,");
    const std::string fixed = in_place ? fix_in_place(first, backup) : fix_to_copy(first);
    log_->close();
    remove_tree(work_);
    Settings plain = settings_;
    plain.repairs = {};
    result_.final_check = Check(fixed, plain).publish(out, progress_);
    return result_;
  }

 private:
  [[nodiscard]] std::unique_ptr<Check> open(const std::string& path) const {
    Settings settings = settings_;
    settings.fixing = true;
    if (settings.repairs.drop_duplicates) {
      for (const Rule* rule : rules_for_copies()) settings.severities.emplace_back(rule, Severity::error);
    }
    return std::make_unique<Check>(path, settings);
  }

  void check_backup(const std::string& backup) const {
    if (path_within(real_path(root_), real_path(backup)))
      fail("--backup: {} is inside the dataset, where a loader would find it", display_path(backup));
  }

  void check_destination() const {
    const std::string& to = request_.to;
    if (overlap(root_, to))
      fail("--to: {} and the dataset overlap; choose a folder outside {}", display_path(to), root_);
    if (!holds_anything(to)) return;
    // It may be the result of this very command, which is known once that has been built again.
    if (!is_folder(to)) refuse_other_data(to);
    const FileTree there(to);
    const auto is_foreign = [&](const FileTree::Entry& file) {
      return check_->layout->tree->spelled_like(file.path).empty();
    };
    if (there.files().empty() || std::ranges::any_of(there.files(), is_foreign)) refuse_other_data(to);
  }

  Plan plan() {
    Plan next = make_plan(*check_, work_, *log_, progress_);
    const std::uint64_t samples = std::max(result_.samples, next.summary.samples);
    result_.quarantined += next.empty() ? 0 : next.summary.quarantined;
    result_.repaired += next.empty() ? 0 : next.summary.repaired;
    result_.removed_files += next.removed.size();
    result_.written_files += next.written.size();
    for (const RuleCount& rule : next.summary.rules) {
      if (rule.rule->id != "quarantine-side-effect") continue;
      for (const Finding& effect : rule.examples) {
        if (std::ranges::count(result_.side_effects, effect.what, &Finding::what) == 0)
          result_.side_effects.push_back(effect);
      }
    }
    if (2 * result_.quarantined > samples && !request_.force && !request_.dry_run) {
      const auto worst =
          std::ranges::find_if(next.summary.rules, [](const RuleCount& rule) { return rule.of_samples > 0; });
      fail(
          "this would remove {} of {}{}. That is usually a wrong class count or root; `datavet check` shows the "
          "findings. To go on, pass --force",
          grouped(result_.quarantined), counted(samples, "sample"),
          worst == next.summary.rules.end() ? "" : fmt::format(", most for {}", worst->rule->id));
    }
    return next;
  }

  void repeat(const std::string& path, const std::function<void(const Plan&)>& apply) {
    for (int round = 1; round < most_rounds; ++round) {
      check_ = open(path);
      const Plan next = plan();
      if (next.empty()) return;
      apply(next);
    }
  }

  std::string fix_in_place(const Plan& first, const std::string& backup) {
    if (first.empty()) return request_.path;
    make_folders(backup);
    const Descriptor lock = lock_folder(backup);
    result_.backup = backup;
    const auto apply = [&](const Plan& next) { apply_in_place(next, check_->layout->dataset.root, backup); };
    apply(first);
    repeat(request_.path, apply);
    return request_.path;
  }

  std::string fix_to_copy(const Plan& first) {
    const std::string& to = request_.to;
    const std::string parent(parent_of(to));
    const std::string inside(path_within(root_, absolute_path(request_.path)).value_or(""));
    const bool occupied = holds_anything(to);
    make_folders(parent);
    // A folder that is a mount point or a link cannot be replaced, so it is filled where it is.
    const bool direct =
        !occupied && exists(to) &&
        (real_path(to) != join_path(real_path(parent), name_of(to)) || access(parent.c_str(), W_OK) != 0 ||
         identify(to).value_or(FileIdentity{}).device != identify(parent).value_or(FileIdentity{}).device);
    const std::string building = direct ? to : join_path(parent, fmt::format(".{}.datavet-partial", name_of(to)));
    make_folders(building);
    const Descriptor lock = lock_folder(building);
    const Scaffold scaffold{direct ? "" : building};
    for (const auto& left : std::filesystem::directory_iterator(building)) {
      if (!direct) remove_tree(left.path());
    }

    result_.copy = build_copy(first, *check_, building, request_.only_copies);
    if (!direct && !occupied && rename(building.c_str(), to.c_str()) != 0) fail_errno("write", to);
    const std::string& copy = occupied ? building : to;
    repeat(join_path(copy, inside), [&](const Plan& next) {
      // A data.yaml can lead out of the copy, and what is there is the user's.
      if (path_within(copy, check_->layout->dataset.root)) revise_copy(next, check_->layout->dataset.root);
    });
    if (occupied && !are_alike(building, to)) refuse_other_data(to);
    result_.was_up_to_date = occupied;
    return join_path(to, inside);
  }

  const Request& request_;
  Settings settings_;
  const ProgressListener& progress_;
  std::unique_ptr<Check> check_;
  const std::string root_;
  std::string work_;
  std::optional<ChangeLog> log_;
  Result result_;
};

UndoResult roll_back_all(const std::string& path, const std::string& backup, bool only_unfinished) {
  UndoResult total;
  for (const std::string& folder : backup.empty() ? backup_folders_near(path) : std::vector{backup}) {
    const UndoResult undone = roll_back(folder, path, only_unfinished);
    total = {total.runs + undone.runs, total.files + undone.files};
  }
  return total;
}

}  // namespace

Result fix_dataset(const Request& request, const Settings& settings, const ProgressListener& progress) {
  // Planning afresh from the dataset as it was is safer than finishing a plan that may be days old.
  const bool rolled_back =
      request.to.empty() && !request.dry_run && roll_back_all(request.path, request.backup, true).runs > 0;
  Result result = Fixer(request, settings, progress).run();
  result.rolled_back = rolled_back;
  return result;
}

UndoResult undo_fixes(const std::string& path, const std::string& backup) { return roll_back_all(path, backup, false); }

}  // namespace datavet::fix
