#include "doctor/holders.hpp"

#include <fmt/core.h>

#include "util/text.hpp"

namespace datavet::doctor {
namespace {

/// The kernel keeps 15 letters of a name.
bool is_service(const Holder& holder) {
  return holder.name.starts_with("nvidia-") || holder.name.starts_with("kwin") ||
         is_one_of(holder.name, {"X", "Xorg", "Xwayland", "gnome-shell", "plasmashell", "sway", "Hyprland", "weston",
                                 "nv-hostengine", "nv-fabricmanage", "dcgm-exporter"});
}

bool is_client(const Holder& holder, const Snapshot& machine, bool graphics) {
  return std::ranges::any_of(machine.nvml.cards, [&](const Card& card) {
    return std::ranges::any_of(card.clients,
                               [&](const Client& c) { return c.pid == holder.pid && c.graphics == graphics; });
  });
}

/// A job under nohup has init for its parent too, so only a worker can be an orphan. A forked one is its parent's twin.
bool has_lost_its_job(const Holder& holder, const Snapshot& machine) {
  // Without sight of the parent, nothing is known.
  if (holder.parent_command.empty() && holder.parent != 1) return false;
  if (contains(holder.command, "multiprocessing.spawn") || contains(holder.command, "multiprocessing.forkserver"))
    return !contains(to_lower(holder.parent_command), "python");
  // A job that has made a daemon of itself looks the same, but it has a context of its own.
  return holder.forked && holder.command != holder.parent_command && !is_client(holder, machine, false);
}

std::string age_of(std::int64_t seconds) {
  constexpr std::int64_t hour = 3600;
  if (seconds < 120) return fmt::format("{} s", seconds);
  if (seconds < 2 * hour) return fmt::format("{} min", seconds / 60);
  return seconds < 48 * hour ? fmt::format("{} h", seconds / hour) : fmt::format("{} days", seconds / (24 * hour));
}

}  // namespace

Role role_of(const Holder& holder, const Snapshot& machine) {
  if (is_service(holder) || is_client(holder, machine, true)) return Role::service;
  // The eldest ancestor that holds a card decides. Counting the steps ends a loop in a recording.
  const Holder* eldest = &holder;
  for (std::size_t step = 0; step < machine.holders.size(); ++step) {
    const auto parent = std::ranges::find(machine.holders, eldest->parent, &Holder::pid);
    if (parent != machine.holders.end()) eldest = &*parent;
  }
  return !is_service(*eldest) && has_lost_its_job(*eldest, machine) ? Role::orphan : Role::job;
}

std::string describe(const Holder& holder) {
  return fmt::format("pid {} of {}, {} old: {}", holder.pid, holder.user, age_of(holder.age), quote(holder.command));
}

}  // namespace datavet::doctor
