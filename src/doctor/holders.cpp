#include "doctor/holders.hpp"

#include <fmt/core.h>

#include "util/path.hpp"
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

bool was_spawned(const Holder& holder) {
  return contains(holder.command, "multiprocessing.spawn") || contains(holder.command, "multiprocessing.forkserver");
}

/// Whether the parent is one that the kernel hands orphans to. That its command differs from the child's shows nothing,
/// since a job can give itself any title.
bool was_adopted(const Holder& holder) {
  if (holder.command == holder.parent_command) return false;
  const std::string_view program = name_of(split(holder.parent_command, ' ').front());
  return holder.parent == 1 || (holder.forked && holder.parent_runs_other_program) ||
         is_one_of(program, {"systemd", "init", "tini", "docker-init", "dumb-init", "catatonit"});
}

/// The eldest ancestor that holds a card. Counting the steps ends a loop in a recording.
const Holder& eldest_of(const Holder& holder, const Snapshot& machine) {
  const Holder* eldest = &holder;
  for (std::size_t step = 0; step < machine.holders.size(); ++step) {
    const auto parent = std::ranges::find(machine.holders, eldest->parent, &Holder::pid);
    if (parent == machine.holders.end()) break;
    eldest = &*parent;
  }
  return *eldest;
}

std::vector<const Holder*> family_of(const Holder& eldest, const Snapshot& machine) {
  std::vector<const Holder*> family{&eldest};
  for (std::size_t next = 0; next < family.size(); ++next) {
    for (const Holder& other : machine.holders) {
      if (other.parent == family[next]->pid && other.pid != eldest.pid && family.size() < machine.holders.size())
        family.push_back(&other);
    }
  }
  return family;
}

bool uses_cuda(const Holder& holder, const Snapshot& machine) {
  return holder.has_cuda_thread || is_client(holder, machine, false);
}

/// Why a process that NVML does not list for this card may have a context on it all the same; empty if it cannot.
std::string_view doubt_about_list(const Card& card, const Snapshot& machine) {
  if (machine.pid_namespace == "nested" || (machine.pid_namespace.empty() && machine.in_container))
    return "in a container, NVML may know it by another number";
  if (card.mig || card.error != 0 || card.clients_error != 0) return "NVML does not list the processes of its card";
  for (const Client& client : card.clients) {
    if (client.graphics) continue;
    const auto listed = std::ranges::find(machine.holders, client.pid, &Holder::pid);
    if (listed == machine.holders.end()) {
      if (machine.pid_namespace.empty()) return "NVML may know it by another number";
    } else if (listed->name.starts_with("nvidia-cuda-mps")) {
      return "NVML may count it under the MPS server";
    }
  }
  return "";
}

/// Why a member of a family that has lost its parent may be alive and wanted; empty if nothing speaks for that.
std::string_view doubt_about(const Holder& holder, const Snapshot& machine) {
  if (holder.working) return "it or a relative is using the CPU";
  if (holder.leads_session) return "it or a relative has a session of its own, as a daemon does";
  if (!holder.forked && !was_spawned(holder)) return "it or a relative runs a program of its own";
  bool pins_memory = false;
  for (const Card& card : machine.nvml.cards) {
    if (!holds(holder, card)) continue;
    if (const std::string_view doubt = doubt_about_list(card, machine); !doubt.empty()) return doubt;
    pins_memory = pins_memory || stray_memory(card) >= much_memory;
  }
  return pins_memory ? "" : "no memory of a dead job is seen on its cards";
}

std::string age_of(std::int64_t seconds) {
  constexpr std::int64_t hour = 3600;
  if (seconds < 120) return fmt::format("{} s", seconds);
  if (seconds < 2 * hour) return fmt::format("{} min", seconds / 60);
  return seconds < 48 * hour ? fmt::format("{} h", seconds / hour) : fmt::format("{} days", seconds / (24 * hour));
}

}  // namespace

Standing standing_of(const Holder& holder, const Snapshot& machine) {
  if (is_service(holder) || is_client(holder, machine, true)) return {Role::service};
  const Holder& eldest = eldest_of(holder, machine);
  // A job under nohup has init for its parent too, so only a worker can be an orphan.
  if (is_service(eldest) || !(eldest.forked || was_spawned(eldest)) || !was_adopted(eldest)) return {Role::job};
  // A job that has made a daemon of itself is forked as well, but it has a context of its own.
  if (!was_spawned(eldest) && uses_cuda(eldest, machine)) return {Role::job};
  const std::vector<const Holder*> family = family_of(eldest, machine);
  if (std::ranges::any_of(family, [&](const Holder* member) { return uses_cuda(*member, machine); }))
    return {Role::suspect, "it or a relative uses CUDA itself, and may still be training"};
  for (const Holder* member : family) {
    if (const std::string_view doubt = doubt_about(*member, machine); !doubt.empty()) return {Role::suspect, doubt};
  }
  return {Role::orphan};
}

bool holds(const Holder& holder, const Card& card) { return std::ranges::count(holder.minors, card.minor) > 0; }

std::int64_t stray_memory(const Card& card) {
  std::int64_t stray = card.mig ? 0 : card.used;
  for (const Client& client : card.clients)
    stray = client.memory < 0 ? 0 : std::max<std::int64_t>(stray - client.memory, 0);
  return stray;
}

std::string describe(const Holder& holder) {
  return fmt::format("pid {} of {}, {} old: {}", holder.pid, holder.user, age_of(holder.age), quote(holder.command));
}

}  // namespace datavet::doctor
