#include "support/program.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <utility>

#include "base/fail.hpp"
#include "base/parse/json.hpp"
#include "base/text.hpp"

namespace datavet::test {
namespace {

Value parse_or_fail(std::string_view text) {
  ParsedJson json = parse_json(text);
  if (!json.error.empty()) fail("not JSON ({}): {}", json.error, text);
  return std::move(json.value);
}

}  // namespace

Background::Background(const Scratch& scratch, const std::string& command) : scratch_(scratch) {
  static int runs = 0;
  log_ = fmt::format(".run-{}", ++runs);
  const std::string script = fmt::format(
      "cd {0} && exec </dev/null >{1}.out 2>{1}.err && unset NO_COLOR FORCE_COLOR CLICOLOR_FORCE GITHUB_STEP_SUMMARY "
      "&&\n"
      "export PATH={2}/bin:{2}/tests:\"$PATH\" BUILD={2} XDG_CACHE_HOME={0}/.cache XDG_STATE_HOME={0}/.state && {3}",
      shell_quote(scratch.path()), log_, shell_quote(BUILD_DIR), command);
  std::array<const char*, 4> words{"bash", "-c", script.c_str(), nullptr};
  // A test runner that was started in the background passes on an ignored SIGINT.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  const int error = posix_spawnp(&id_, "bash", nullptr, &attributes, const_cast<char**>(words.data()), environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) fail("cannot start bash");
}

Background::~Background() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

Run Background::finish() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), scratch_.read(log_ + ".out"),
          scratch_.read(log_ + ".err")};
}

Run shell(const Scratch& scratch, const std::string& command) { return Background(scratch, command).finish(); }

void share_cache(const Scratch& scratch) {
  static const Scratch shared;
  std::filesystem::create_directory_symlink(shared.path(), scratch.path(".cache"));
}

std::string with_faults(const std::string& folder, const std::string& faults) {
  return fmt::format(
      "ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=$BUILD/tests/libfile-faults.so FAULT_FOLDER=$PWD/{} {} ",
      folder, faults);
}

bool eventually(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 6000; ++tries) {
    if (condition()) return true;
    usleep(10'000);
  }
  return false;
}

std::map<std::string, std::string> exact_results(const Scratch& scratch, std::string_view folder) {
  auto files = scratch.snapshot(folder);
  std::string summary;
  for (const std::string_view line : split_lines(files.at("summary.json"))) {
    const bool is_about_the_run =
        line.starts_with("  \"out\"") || line.starts_with("  \"cache\"") || line.starts_with("  \"seconds\"");
    if (!is_about_the_run) summary += fmt::format("{}\n", line);
  }
  files["summary.json"] = summary;
  files.erase("report.html");
  files.erase(".gitignore");
  return files;
}

Value read_json(const Scratch& scratch, std::string_view name) { return parse_or_fail(scratch.read(name)); }

std::vector<Value> read_json_lines(const Scratch& scratch, std::string_view name) {
  const std::string text = scratch.read(name);
  std::vector<Value> rows;
  for (const std::string_view line : split_lines(text)) rows.push_back(parse_or_fail(line));
  return rows;
}

}  // namespace datavet::test
