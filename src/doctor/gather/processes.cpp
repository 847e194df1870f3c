#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <set>

#include "doctor/gather/gather.hpp"
#include "util/machine.hpp"
#include "util/text.hpp"

namespace datavet::doctor {
namespace {

std::string command_of(std::int64_t pid) {
  constexpr std::size_t longest = 400;
  const std::string words = kernel_text("/proc/" + std::to_string(pid) + "/cmdline");
  return std::string(trim(replace_all(words.substr(0, longest), {"\0", 1}, " ")));
}

/// proc(5) gives the fields of `stat`, and counts them from 1.
bool describe(const std::string& folder, Holder& holder) {
  constexpr std::int64_t forked_without_exec = 0x40;
  const std::string text = kernel_text(folder + "/stat");
  const std::size_t open = text.find('(');
  const std::size_t close = text.rfind(") ");
  struct stat status {};
  if (open == std::string::npos || close == std::string::npos || stat(folder.c_str(), &status) != 0) return false;
  const auto fields = split(std::string_view(text).substr(close + 2), ' ');
  const auto field = [&](std::size_t n) {
    return n - 3 < fields.size() ? parse_integer(fields[n - 3]).value_or(0) : 0;
  };
  const std::string uptime = kernel_text("/proc/uptime");
  const passwd* account = getpwuid(status.st_uid);

  holder.parent = field(4);
  holder.uid = status.st_uid;
  holder.user = account != nullptr ? account->pw_name : std::to_string(status.st_uid);
  holder.age =
      std::max<std::int64_t>(parse_integer(split(uptime, '.')[0]).value_or(0) - field(22) / sysconf(_SC_CLK_TCK), 0);
  holder.name = text.substr(open + 1, close - open - 1);
  holder.command = command_of(holder.pid);
  holder.parent_command = command_of(holder.parent);
  holder.forked = (field(9) & forked_without_exec) != 0;
  return true;
}

}  // namespace

void find_holders(Snapshot& snapshot) {
  const std::string prefix = system_path("/dev/nvidia");
  for (const std::string& name : names_in("/proc")) {
    const auto pid = parse_integer(name);
    if (!pid) continue;
    const std::string folder = "/proc/" + name;
    bool is_hidden = access((folder + "/fd").c_str(), R_OK) != 0 && errno == EACCES;
    std::set<std::int64_t> minors;
    for (const std::string& descriptor : names_in(folder + "/fd")) {
      std::error_code error;
      // A node may have been made anew since it was opened.
      const std::string target =
          replace_all(std::filesystem::read_symlink(std::filesystem::path(folder) / "fd" / descriptor, error).string(),
                      " (deleted)", "");
      is_hidden = is_hidden || error == std::errc::permission_denied;
      if (const auto minor = target.starts_with(prefix) ? parse_integer(target.substr(prefix.size())) : std::nullopt)
        minors.insert(*minor);
    }
    // Threads of the kernel have no command.
    snapshot.hidden_processes += is_hidden && !command_of(*pid).empty() ? 1 : 0;
    Holder holder{.pid = *pid, .minors = {minors.begin(), minors.end()}};
    if (!minors.empty() && describe(folder, holder)) snapshot.holders.push_back(std::move(holder));
  }
}

}  // namespace datavet::doctor
