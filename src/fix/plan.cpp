#include "fix/plan.hpp"

#include <filesystem>

#include "fix/files.hpp"
#include "fix/image_repairs.hpp"
#include "loader/hugging_face.hpp"
#include "loader/ultralytics.hpp"
#include "util/hash.hpp"
#include "util/json_text.hpp"
#include "util/path.hpp"

namespace datavet::fix {
namespace {

namespace fs = std::filesystem;

class Planner {
 public:
  Planner(const Check& check, Plan& plan, ChangeLog& log)
      : check_(check), tree_(*check.layout->tree), plan_(plan), log_(log) {}

  void add_for_dataset(const Finding& finding) {
    if (finding.repaired || finding.remedy == Remedy::rewrite) log_repair(finding, "", "");
    if (finding.remedy == Remedy::set_aside) set_aside(finding);
    if (finding.remedy != Remedy::rename) return;
    for (auto& [from, to] : renamings_for(tree_, finding.path)) renamed_.emplace(std::move(from), std::move(to));
  }

  void add_sample(const Sample& sample, const Verdict& verdict) {
    if (verdict.quarantined) return quarantine(sample, verdict);
    for (const ImageFile& image : sample.images) need(image.path);
    for (const std::string& companion : sample.companions) need(companion);
    for (const Findings* findings : {&verdict.findings, &verdict.quiet_repairs}) {
      for (const Finding& finding : *findings) add_repair(sample, finding);
    }
  }

  void finish() {
    std::ranges::sort(needed_);
    for (const std::string& path : unneeded_) {
      if (!std::ranges::binary_search(needed_, hash64(path))) plan_.removed.insert(path);
    }
    std::erase_if(plan_.removed, [&](const std::string& path) { return linked_to_.contains(path); });
    make_folders(plan_.staged);
    rewrite_images(images_, check_, plan_.staged, log_);
    for (const auto& entry : fs::recursive_directory_iterator(plan_.staged)) {
      if (entry.is_directory()) continue;
      const std::string path = entry.path().string().substr(plan_.staged.size() + 1);
      if (!is_file(tree_.absolute(path)) || fingerprint(real_path(tree_.absolute(path))) != fingerprint(entry.path()))
        plan_.written.insert(path);
    }
    for (const auto& [from, to] : renamed_) rename(from, to);
    for (const FileTree::Entry& file : tree_.files()) {
      if (!plan_.empty() && check_.layout->is_derived(file.path)) plan_.removed.emplace(file.path);
    }
    for (const std::string& path : plan_.removed) log_.add({.action = "remove", .path = path});
    for (const std::string& path : plan_.removed_folders) log_.add({.action = "remove", .path = path});
  }

 private:
  void need(const std::string& path) {
    needed_.push_back(hash64(path));
    for (std::string& hop : tree_.link_hops(path)) {
      if (hop != path) linked_to_.insert(std::move(hop));
    }
  }

  void log_repair(const Finding& finding, std::string_view before, std::string_view after) {
    log_.add({"repair", finding.rule, finding.source, finding.line, finding.path,
              before.empty() && after.empty() ? finding.what : before, after});
  }

  void add_repair(const Sample& sample, const Finding& finding) {
    if (finding.remedy == Remedy::set_aside) set_aside(finding);
    add_image_repair(images_, finding, check_.settings.repairs);
    if (!finding.repaired || finding.remedy != Remedy::none) return;
    for (const Edit& edit : finding.edits) log_repair(finding, edit.span.of(sample.record), spell(edit, sample.syntax));
    if (finding.edits.empty()) log_repair(finding, sample.original, sample.original.empty() ? "" : sample.record);
  }

  void quarantine(const Sample& sample, const Verdict& verdict) {
    const auto error = std::ranges::find(verdict.findings, Severity::error, &Finding::severity);
    log_.add({"quarantine", error == verdict.findings.end() ? "" : std::string_view(error->rule), sample.source,
              sample.line, sample.images.empty() ? "" : std::string_view(sample.images.front().path),
              sample.original.empty() ? sample.record : sample.original});
    if (check_.layout->dataset.is_one_of_several) return;
    for (const ImageFile& image : sample.images) {
      const bool is_image = has_image_name(image.path) || image.facts.content == image::Content::image ||
                            ultralytics::fate_by_extension(image.path) != ultralytics::Fate::other_extension;
      // Through a linked folder, this path may be the very file that a kept sample uses.
      const bool aliased = !image.link_target.empty() && !fs::is_symlink(tree_.absolute(image.path));
      if (is_image && tree_.file(image.path) != nullptr && !aliased) unneeded_.insert(image.path);
    }
    unneeded_.insert(sample.companions.begin(), sample.companions.end());
  }

  void set_aside(const Finding& finding) {
    const std::string top = tree_.absolute(finding.path);
    if (!fs::is_directory(fs::symlink_status(top))) {
      plan_.removed.insert(finding.path);
      return;
    }
    plan_.removed_folders.insert(finding.path);
    for (const auto& entry : fs::recursive_directory_iterator(top)) {
      (fs::is_directory(entry.symlink_status()) ? plan_.removed_folders : plan_.removed)
          .insert(relative_path(tree_.root(), entry.path().string()));
    }
  }

  /// The rows that name it are respelled in the next round, since the new name differs only in letter case.
  void rename(const std::string& from, const std::string& to) {
    if (plan_.removed.contains(from) || tree_.file(to) != nullptr || !is_file(tree_.absolute(from))) return;
    const std::string staged = join_path(plan_.staged, to);
    make_folders(std::string(parent_of(staged)));
    if (plan_.written.erase(from) > 0) {
      move_file(join_path(plan_.staged, from), staged);
    } else {
      copy_file(tree_.absolute(from), staged);
    }
    plan_.removed.insert(from);
    plan_.written.insert(to);
    log_.add({.action = "rename", .rule = "split-word-in-name", .path = from, .before = from, .after = to});
  }

  const Check& check_;
  const FileTree& tree_;
  Plan& plan_;
  ChangeLog& log_;
  std::set<std::string> unneeded_;
  std::vector<std::uint64_t> needed_;
  std::set<std::string> linked_to_;  ///< By a kept sample. They stay, whatever else is wrong with them.
  std::map<std::string, std::string> renamed_;
  ImageRepairs images_;
};

}  // namespace

void ChangeLog::add(const Change& change) {
  JsonObject object;
  object.text("action", change.action).text_if_any("rule", change.rule).text_if_any("source", change.source);
  if (change.line > 0) object.value("line", change.line);
  file_.write(object.text_if_any("path", change.path).text("before", change.before).text("after", change.after).line());
}

Plan make_plan(Check& check, const std::string& work, ChangeLog& log, const ProgressListener& progress) {
  remove_tree(work);
  make_folders(work);
  Plan plan{.staged = join_path(work, "clean")};
  Planner planner(check, plan, log);
  plan.summary = check.run(
      work, progress,
      {std::bind_front(&Planner::add_for_dataset, &planner), std::bind_front(&Planner::add_sample, &planner)});
  planner.finish();
  return plan;
}

}  // namespace datavet::fix
