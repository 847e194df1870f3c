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

const Rule suspects{{
    .id = "gpu-possible-orphans",
    .topic = Topic::machine,
    .severity = Severity::note,
    .finds = "A process that holds a card and looks like the worker of a dead job, without proof that it is one.",
    .effect = "It may be a live job, or it may keep a dead job's memory taken.",
    .cure = "Find out which run it belongs to, and whether that run's log still grows.",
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
        "Wait for the jobs on the card, or turn on Resizable BAR in the firmware; `nvidia-smi -q -d MEMORY` shows it.",
}};

const Rule too_little{{
    .id = "gpu-memory-low",
    .topic = Topic::machine,
    .severity = Severity::error,
    .finds = "A visible device with less memory free than --min-free-memory, or whose free memory cannot be measured.",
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

const Rule unwatched{{
    .id = "gpu-not-watched",
    .topic = Topic::machine,
    .severity = Severity::warning,
    .finds = "Under --watch, a card for which NVML does not say how busy it is, as under MIG.",
    .effect = "A job that idles there goes unnoticed.",
    .cure = "Time the loading and the step with `datavet smoke`.",
}};

std::string cards_held(const Holder& holder, const Snapshot& machine) {
  std::vector<std::string> held;
  for (const Card& card : machine.nvml.cards) {
    if (holds(holder, card))
      held.push_back(fmt::format("card {} ({} in use)", &card - machine.nvml.cards.data(), byte_size(card.used)));
  }
  return held.empty() ? "/dev/nvidia*" : listed(held, 8);
}

void report_suspect(const Snapshot& machine, const Holder& holder, std::string_view doubt, Findings& findings) {
  report(findings, suspects, "{} holds {} and seems to have lost its parent, but {}", describe(holder),
         cards_held(holder, machine), doubt)
      .advise(
          "Find out whether it still works: watch `top -p {0}`, and see with `ls -l /proc/{0}/cwd /proc/{0}/fd` which "
          "run it belongs to and whether that run's log still grows.{1}",
          holder.pid, machine.in_container ? " `sudo datavet doctor` on the host can tell more." : "");
}

void report_orphans(const Snapshot& machine, const std::vector<const Holder*>& found, Findings& findings) {
  std::string own;
  std::string others;
  for (const Holder* holder : found) (holder->uid == machine.uid ? own : others) += fmt::format(" {}", holder->pid);
  std::string hint = own.empty() ? "" : fmt::format("Run `kill{}`, and add -9 if they stay.", own);
  if (!others.empty())
    hint += fmt::format("{}Ask the other users, or an administrator, to run `kill{}`.", own.empty() ? "" : " ", others);
  for (const Holder* holder : found)
    report(findings, orphans, "{} holds {}", describe(*holder), cards_held(*holder, machine)).hint = hint;
}

void report_stray(const Snapshot& machine, const std::vector<const Holder*>& found_orphans, Findings& findings) {
  std::vector<std::string> amounts;
  std::vector<std::string> numbers;
  for (const Card& card : machine.nvml.cards) {
    if (stray_memory(card) < much_memory ||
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
    } else if (const Role role = standing_of(*holder, machine).role; role != Role::orphan) {
      report(findings, in_use, "{} has {} of card {}: {}",
             role == Role::service        ? "a display server or a service"
             : role == Role::suspect      ? "a job that may be left over"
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
  if (patient.machine.nvml.watched && card.error == 0 && card.busy.empty())
    report(findings, unwatched, "NVML gave no figure for card {} during the watch", number);
  const bool has_job =
      std::ranges::count(card.clients, false, &Client::graphics) > 0 || stray_memory(card) >= much_memory;
  if (card.busy.empty() || card.used < much_memory || !has_job) return;
  const double mean = std::accumulate(card.busy.begin(), card.busy.end(), 0.0) / static_cast<double>(card.busy.size());
  if (mean < 50) {
    report(findings, starved, "card {} has {} taken, and was busy for {:.0f}% of the watch", number,
           byte_size(card.used), mean);
  }
}

/// NVML's figure is the second choice: it is that of the whole card, which says nothing of a MIG slice.
std::int64_t free_memory(const Device& device, const Card* card) {
  if (device.free >= 0) return device.free;
  return card != nullptr && !card->mig && card->total > 0 ? card->free : unknown;
}

void check_free_memory(const Patient& patient, Findings& findings) {
  const Snapshot& machine = patient.machine;
  const std::uint64_t wanted = patient.settings.min_free_memory;
  if (wanted == 0) return;
  const std::vector<std::int64_t> numbers = card_numbers(machine);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const Card* card = numbers[i] == unknown ? nullptr : &machine.nvml.cards[numbers[i]];
    std::string device = card == nullptr ? fmt::format("device cuda:{}", i) : fmt::format("card {}", numbers[i]);
    if (card != nullptr && card->mig) device = fmt::format("the MIG slice cuda:{} of {}", i, device);
    const std::int64_t free = free_memory(machine.cuda.devices[i], card);
    if (free == unknown) {
      report(findings, too_little, "the free memory of {} cannot be measured, and {} is asked for", device,
             byte_size(wanted))
          .advise(
              "Look it up with `nvidia-smi` or `tegrastats`, and pass --require-gpu in place of --min-free-memory.");
    } else if (static_cast<std::uint64_t>(free) < wanted) {
      report(findings, too_little, "{} has {} free, and {} is asked for", device, byte_size(free), byte_size(wanted));
    }
  }
}

}  // namespace

std::string examine_memory(const Patient& patient, Findings& findings) {
  const Snapshot& machine = patient.machine;
  std::vector<const Holder*> found_orphans;
  for (const Holder& holder : machine.holders) {
    const Standing standing = standing_of(holder, machine);
    if (standing.role == Role::orphan) found_orphans.push_back(&holder);
    // The eldest speaks for its family.
    const bool is_eldest = std::ranges::count(machine.holders, holder.parent, &Holder::pid) == 0;
    if (standing.role == Role::suspect && is_eldest) report_suspect(machine, holder, standing.doubt, findings);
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
  check_free_memory(patient, findings);
  for (const std::string& file : machine.ddp_files) {
    const auto runs_it = [&](const Holder& holder) {
      return contains(holder.command, name_of(file)) && standing_of(holder, machine).role != Role::orphan;
    };
    if (std::ranges::any_of(machine.holders, runs_it)) continue;
    report(findings, ddp, "{} is left over", file)
        .advise("Once no run is going: `rm {}/_temp_*`.", shell_quote(parent_of(file)));
  }
  return total == 0 ? "" : fmt::format("{} of {} in use", byte_size(used), byte_size(total));
}

}  // namespace datavet::doctor
