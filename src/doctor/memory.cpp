#include <numeric>

#include "doctor/holders.hpp"
#include "doctor/steps.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet::doctor {
namespace {

const Rule orphans{{
    .id = "gpu-orphans",
    .topic = Topic::machine,
    .severity = Severity::warning,
    .finds = "Workers of a dead job that still hold a card open.",
    .effect = "The job's memory stays taken, and the next run is out of memory on an idle card.",
    .cure = "Kill them.",
}};

const Rule unaccounted{{
    .id = "gpu-memory-unaccounted",
    .topic = Topic::machine,
    .severity = Severity::warning,
    .finds = "Memory in use on a card that no process accounts for.",
    .effect = "The next run is out of memory on an idle card.",
    .cure = "Find what holds it with `sudo fuser -v /dev/nvidia*`. Reset the card only if nothing does.",
}};

const Rule in_use{{
    .id = "gpu-in-use",
    .topic = Topic::machine,
    .severity = Severity::note,
    .finds = "Live jobs and display servers on a card.",
    .effect = "Training shares the memory and the time of the card with them.",
    .cure = "Wait for them, or choose another card with CUDA_VISIBLE_DEVICES.",
}};

const Rule bar1{{
    .id = "gpu-bar1-full",
    .topic = Topic::machine,
    .severity = Severity::warning,
    .finds = "A card whose BAR1 window is full, whatever memory is free.",
    .effect = "CUDA says 'out of memory' though nvidia-smi shows plenty.",
    .cure =
        "End the processes on the card, or turn on Resizable BAR in the firmware; `nvidia-smi -q -d MEMORY` shows it.",
}};

const Rule too_little{{
    .id = "gpu-memory-low",
    .topic = Topic::machine,
    .severity = Severity::error,
    .finds = "A visible card with less memory free than --min-free-memory.",
    .effect = "Training is out of memory.",
    .cure = "Free the memory, or choose another card with CUDA_VISIBLE_DEVICES.",
}};

const Rule ddp{{
    .id = "ddp-leftovers",
    .topic = Topic::machine,
    .severity = Severity::note,
    .finds = "Launch files of Ultralytics' runs on several cards that did not end in order.",
    .effect = "They do no harm, but such a run often leaves workers behind.",
    .cure = "Remove them once no run is going.",
}};

const Rule starved{{
    .id = "gpu-starved",
    .topic = Topic::machine,
    .severity = Severity::warning,
    .finds = "Under --watch, a card whose memory is taken but that mostly idles.",
    .effect = "The loader is the bottleneck, or the job hangs.",
    .cure =
        "Raise num_workers, store smaller pictures, or move them to a local disk; `datavet smoke` times the loading.",
}};

/// Less than this is the driver's own, or too little to matter.
constexpr std::int64_t much = std::int64_t{1} << 30;

/// The memory in use beyond that of the listed processes; 0 if it cannot be told.
std::int64_t stray_memory(const Card& card) {
  std::int64_t stray = card.mig ? 0 : card.used;
  for (const Client& client : card.clients)
    stray = client.memory < 0 ? 0 : std::max<std::int64_t>(stray - client.memory, 0);
  return stray;
}

bool holds(const Holder& holder, const Card& card) { return std::ranges::count(holder.minors, card.minor) > 0; }

void report_orphans(const Snapshot& machine, const std::vector<const Holder*>& found, Findings& findings) {
  std::string own;
  std::string others;
  for (const Holder* holder : found) (holder->uid == machine.uid ? own : others) += fmt::format(" {}", holder->pid);
  std::string hint = own.empty() ? "" : fmt::format("Run `kill{}`, and add -9 if they stay.", own);
  if (!others.empty())
    hint += fmt::format("{}Ask the other users, or an administrator, to run `kill{}`.", own.empty() ? "" : " ", others);
  for (const Holder* holder : found) {
    std::vector<std::string> held;
    for (const Card& card : machine.nvml.cards) {
      if (holds(*holder, card))
        held.push_back(fmt::format("card {} ({} in use)", &card - machine.nvml.cards.data(), byte_size(card.used)));
    }
    report(findings, orphans, "{} holds {}", describe(*holder), held.empty() ? "/dev/nvidia*" : listed(held, 8)).hint =
        hint;
  }
}

void report_stray(const Snapshot& machine, const std::vector<const Holder*>& found_orphans, Findings& findings) {
  std::vector<std::string> amounts;
  std::vector<std::string> numbers;
  for (const Card& card : machine.nvml.cards) {
    if (stray_memory(card) < much ||
        std::ranges::any_of(found_orphans, [&](const Holder* h) { return holds(*h, card); }))
      continue;
    numbers.push_back(std::to_string(&card - machine.nvml.cards.data()));
    amounts.push_back(fmt::format("{} on card {}", byte_size(stray_memory(card)), numbers.back()));
  }
  if (amounts.empty()) return;
  const std::string blindness =
      machine.in_container ? "; a container cannot see the processes outside it"
      : machine.hidden_processes > 0
          ? fmt::format("; permissions hide the files of {}", counted(machine.hidden_processes, "process"))
          : "";
  report(findings, unaccounted, "no listed process accounts for {}{}", listed(amounts, 8), blindness)
      .advise(
          "Run `sudo datavet doctor` or `sudo fuser -v /dev/nvidia*`{} to find what holds it. Only as a last resort, "
          "and with no job running: `sudo nvidia-smi --gpu-reset -i {}`.",
          machine.in_container ? " on the host" : "", join(numbers, ","));
}

void report_clients(const Snapshot& machine, const Card& card, std::int64_t number, Findings& findings) {
  for (const Client& client : card.clients) {
    const std::string amount = client.memory < 0 ? "memory" : byte_size(client.memory);
    const auto holder = std::ranges::find(machine.holders, client.pid, &Holder::pid);
    if (holder == machine.holders.end()) {
      report(findings, in_use, "pid {}, which {} from us, has {} of card {}", client.pid,
             machine.in_container ? "the container hides" : "permissions hide", amount, number);
    } else if (const Role role = role_of(*holder, machine); role != Role::orphan) {
      report(findings, in_use, "{} has {} of card {}: {}",
             role == Role::service        ? "a display server or a service"
             : holder->uid == machine.uid ? "a live job of yours"
                                          : "another user's job",
             amount, number, describe(*holder));
    }
  }
}

void check_card(const Patient& patient, const Card& card, std::int64_t number, Findings& findings) {
  report_clients(patient.machine, card, number, findings);
  if (card.bar1_total > 0 && card.bar1_free < card.bar1_total / 20) {
    report(findings, bar1, "card {} has {} of its {} of BAR1 free, and {} of memory", number, byte_size(card.bar1_free),
           byte_size(card.bar1_total), byte_size(card.free));
  }
  if (card.total > 0 && static_cast<std::uint64_t>(card.free) < patient.settings.min_free_memory &&
      std::ranges::count(card_numbers(patient.machine), number) > 0) {
    report(findings, too_little, "card {} has {} free, and {} is asked for", number, byte_size(card.free),
           byte_size(patient.settings.min_free_memory));
  }
  const bool has_job = std::ranges::count(card.clients, false, &Client::graphics) > 0 || stray_memory(card) >= much;
  if (card.busy.empty() || card.used < much || !has_job) return;
  const double mean = std::accumulate(card.busy.begin(), card.busy.end(), 0.0) / static_cast<double>(card.busy.size());
  if (mean < 50) {
    report(findings, starved, "card {} has {} taken, and was busy for {:.0f}% of the watch", number,
           byte_size(card.used), mean);
  }
}

}  // namespace

std::string examine_memory(const Patient& patient, Findings& findings) {
  const Snapshot& machine = patient.machine;
  std::vector<const Holder*> found_orphans;
  for (const Holder& holder : machine.holders) {
    if (role_of(holder, machine) == Role::orphan) found_orphans.push_back(&holder);
  }
  report_orphans(machine, found_orphans, findings);
  report_stray(machine, found_orphans, findings);
  std::uint64_t used = 0;
  std::uint64_t total = 0;
  for (const Card& card : machine.nvml.cards) {
    check_card(patient, card, &card - machine.nvml.cards.data(), findings);
    used += card.used;
    total += card.total;
  }
  for (const std::string& file : machine.ddp_files) {
    const auto runs_it = [&](const Holder& holder) {
      return contains(holder.command, name_of(file)) && role_of(holder, machine) == Role::job;
    };
    if (std::ranges::any_of(machine.holders, runs_it)) continue;
    report(findings, ddp, "{} is left over", file)
        .advise("Once no run is going: `rm {}/_temp_*`.", shell_quote(parent_of(file)));
  }
  return total == 0 ? "" : fmt::format("{} of {} in use", byte_size(used), byte_size(total));
}

}  // namespace datavet::doctor
