#include <set>

#include "doctor/steps.hpp"
#include "util/text.hpp"

namespace datavet::doctor {
namespace {

const Rule hidden{{
    .id = "gpus-hidden",
    .topic = Topic::machine,
    .severity = Severity::error,
    .finds = "CUDA_VISIBLE_DEVICES that is empty or -1, on a machine with cards.",
    .effect = "Training silently runs on the CPU.",
    .cure = "Run `unset CUDA_VISIBLE_DEVICES`, or name the cards in it.",
}};

const Rule invalid{{
    .id = "visible-devices-invalid",
    .topic = Topic::machine,
    .severity = Severity::error,
    .finds = "CUDA_VISIBLE_DEVICES with an entry that names no card, or names one twice.",
    .effect = "CUDA drops that entry and all after it; with a repeat it sees no card at all.",
    .cure = "Give each card once, by the number or the UUID that `nvidia-smi -L` shows.",
}};

const Rule renumbered{{
    .id = "gpus-renumbered",
    .topic = Topic::machine,
    .severity = Severity::note,
    .finds = "CUDA's numbers for the cards differ from nvidia-smi's.",
    .effect = "'GPU 0' in an error is not card 0.",
    .cure = "Read numbers through the table that `datavet doctor` prints.",
}};

const Rule order{{
    .id = "device-order",
    .topic = Topic::machine,
    .severity = Severity::warning,
    .finds = "Cards of different kinds, without CUDA_DEVICE_ORDER=PCI_BUS_ID.",
    .effect = "CUDA puts the fastest first, so a number can pick another card than in nvidia-smi.",
    .cure = "Run `export CUDA_DEVICE_ORDER=PCI_BUS_ID`.",
}};

/// The card that an entry names, in whichever order CUDA has them; nothing if it names none.
std::optional<std::int64_t> card_named(std::string_view entry, const std::vector<Card>& cards) {
  if (entry.starts_with("GPU-")) {
    const auto fits = [&](const Card& card) { return card.uuid.starts_with(entry); };
    if (std::ranges::count_if(cards, fits) != 1) return std::nullopt;
    return std::ranges::find_if(cards, fits) - cards.begin();
  }
  // CUDA reads as many digits as there are, and ignores the rest.
  const auto number = parse_integer(entry.substr(0, entry.find_first_not_of("0123456789")));
  return number < std::ssize(cards) ? number : std::nullopt;
}

void check_variable(const std::string& value, const Snapshot& machine, Findings& findings) {
  const auto& cards = machine.nvml.cards;
  if (is_one_of(trim(value), {"", "-1", "NoDevFiles"})) {
    report(findings, hidden, "CUDA_VISIBLE_DEVICES is {}, which hides {}", quote(value), counted(cards.size(), "card"));
    return;
  }
  std::set<std::int64_t> seen;
  for (const std::string_view written : split(trim(value), ',')) {
    const std::string_view entry = trim(written);
    // NVML's list of cards does not hold MIG instances.
    if (entry.starts_with("MIG-") && !machine.cuda.devices.empty()) return;
    if (entry.empty() && trim(value).ends_with(',') && written.end() == trim(value).end()) return;
    const auto card = card_named(entry, cards);
    if (card && seen.insert(*card).second) continue;
    report(findings, invalid, "CUDA_VISIBLE_DEVICES is {}, and {} {}", quote(value), quote(entry),
           card ? "is there twice" : fmt::format("names none of the {}", counted(cards.size(), "card")));
    return;
  }
}

}  // namespace

std::vector<std::int64_t> card_numbers(const Snapshot& machine) {
  std::vector<std::int64_t> numbers;
  for (const Device& device : machine.cuda.devices) {
    const auto card = std::ranges::find(machine.nvml.cards, device.uuid, &Card::uuid);
    numbers.push_back(card == machine.nvml.cards.end() ? unknown : card - machine.nvml.cards.begin());
  }
  return numbers;
}

std::string examine_visibility(const Patient& patient, Findings& findings) {
  const Snapshot& machine = patient.machine;
  const auto& cards = machine.nvml.cards;
  if (cards.empty()) return "";
  if (const std::string* value = machine.variable("CUDA_VISIBLE_DEVICES")) check_variable(*value, machine, findings);

  const std::string* chosen_order = machine.variable("CUDA_DEVICE_ORDER");
  const auto other =
      std::ranges::find_if(cards, [&](const Card& card) { return card.error == 0 && card.name != cards[0].name; });
  if (other != cards.end() && cards[0].error == 0 && (chosen_order == nullptr || *chosen_order != "PCI_BUS_ID"))
    report(findings, order, "the machine has both {} and {}", cards[0].name, other->name);

  std::vector<std::string> moved;
  const std::vector<std::int64_t> numbers = card_numbers(machine);
  for (std::int64_t i = 0; i < std::ssize(numbers); ++i) {
    if (numbers[i] != i && numbers[i] != unknown) moved.push_back(fmt::format("cuda:{} is card {}", i, numbers[i]));
  }
  if (!moved.empty()) report(findings, renumbered, "{}", listed(moved, 8));
  return fmt::format("CUDA sees {} of {}", numbers.size(), counted(cards.size(), "card"));
}

}  // namespace datavet::doctor
