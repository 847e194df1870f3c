#include <array>

#include "doctor/steps.hpp"
#include "util/text.hpp"

namespace datavet::doctor {
namespace {

const Rule broken{{
    .id = "framework-broken",
    .topic = Topic::machine,
    .severity = Severity::error,
    .finds = "A PyTorch or TensorFlow that raises, crashes or hangs as it is imported or asked.",
    .effect = "Training does not start.",
    .cure = "Install it afresh in a new environment; mixing the packages of pip and conda is the usual cause.",
}};

const Rule cpu_build{{
    .id = "framework-cpu-build",
    .topic = Topic::machine,
    .severity = Severity::error,
    .finds = "A framework that is built without CUDA, on a machine with a card.",
    .effect = "Training silently runs on the CPU.",
    .cure = "Install a build with CUDA.",
}};

const Rule too_new{{
    .id = "framework-cuda-too-new",
    .topic = Topic::machine,
    .severity = Severity::error,
    .finds = "A framework that is built for a later major version of CUDA than the driver's.",
    .effect = "It sees no device, and training silently runs on the CPU.",
    .cure = "Upgrade the driver, or install a build for the driver's CUDA.",
}};

const Rule no_kernels{{
    .id = "framework-no-kernels",
    .topic = Topic::machine,
    .severity = Severity::error,
    .finds = "A framework without kernels for a visible card.",
    .effect = "The first launch fails with 'no kernel image is available'.",
    .cure =
        "Install a build that lists the card's compute capability: a later one for a new card, an earlier for an old.",
}};

const Rule no_devices{{
    .id = "framework-no-devices",
    .topic = Topic::machine,
    .severity = Severity::error,
    .finds = "A framework that sees fewer devices than CUDA does.",
    .effect = "Training silently runs on the CPU, or on fewer cards.",
    .cure = "Install the CUDA libraries that it needs, and take other CUDA folders out of LD_LIBRARY_PATH.",
}};

const Rule greedy{{
    .id = "tensorflow-takes-memory",
    .topic = Topic::machine,
    .severity = Severity::note,
    .finds = "TensorFlow that sees a card, without TF_FORCE_GPU_ALLOW_GROWTH.",
    .effect = "It takes nearly all memory of every visible card, even if it only loads data for PyTorch.",
    .cure = "Run `export TF_FORCE_GPU_ALLOW_GROWTH=true`.",
}};

const Rule bystander{{
    .id = "tensorflow-on-cpu",
    .topic = Topic::machine,
    .severity = Severity::note,
    .finds = "TensorFlow that sees no device, beside a PyTorch that does.",
    .effect = "That does no harm if it only loads data or writes logs, but training with it runs on the CPU.",
    .cure = "If you train with it, install 'tensorflow[and-cuda]', and pass `--set tensorflow-on-cpu=error`.",
}};

const Rule miscount{{
    .id = "framework-device-count",
    .topic = Topic::machine,
    .severity = Severity::warning,
    .finds = "PyTorch that counts more devices through NVML than CUDA can open, as under MIG.",
    .effect = "Code that uses every device of torch.cuda.device_count() fails with 'invalid device ordinal'.",
    .cure =
        "Set CUDA_VISIBLE_DEVICES to the UUIDs, from `nvidia-smi -L`, of the cards or the one MIG slice that you use.",
}};

std::string title(const Framework& framework) {
  return std::string(trim((framework.name == "torch" ? "PyTorch " : "TensorFlow ") + framework.version));
}

/// The GPUs of Jetson and Drive boards share no machine code with cards.
bool is_integrated(std::int64_t capability) {
  constexpr std::array integrated{53, 62, 72, 87, 101};
  return std::ranges::count(integrated, capability) > 0;
}

/// Machine code runs on later cards of its own major version, and PTX on all later ones. With an 'a' either runs on
/// that one only, and with an 'f' within its major version.
bool runs_on(std::string_view kernel, std::int64_t capability) {
  const std::string_view suffix = kernel.substr(kernel.find('_') + 1);
  const std::int64_t built = parse_integer(suffix.substr(0, suffix.find_first_not_of("0123456789"))).value_or(0);
  if (kernel.ends_with('a')) return built == capability;
  if (kernel.starts_with("compute") && !kernel.ends_with('f')) return built <= capability;
  // CUDA 13 has renamed Thor.
  if (built == 101 && capability == 110) return true;
  if (is_integrated(built) || is_integrated(capability)) return built == capability;
  return built <= capability && built / 10 == capability / 10;
}

void check_kernels(const Snapshot& machine, const Framework& framework, Findings& findings) {
  for (const std::int64_t number : card_numbers(machine)) {
    if (number == unknown || framework.kernels.empty()) continue;
    const Card& card = machine.nvml.cards[number];
    const auto fits = [&](const std::string& kernel) { return runs_on(kernel, card.capability); };
    if (card.capability == unknown || std::ranges::any_of(framework.kernels, fits)) continue;
    Finding& finding = report(findings, no_kernels, "card {} ({}) is sm_{}, and {} has kernels for {}", number,
                              card.name, card.capability, title(framework), listed(framework.kernels, 12));
    if (is_integrated(card.capability)) finding.advise("Install NVIDIA's build for this board's JetPack.");
    return;
  }
}

void report_failure(const Snapshot& machine, const Framework& framework, Findings& findings) {
  const std::string& failure = framework.failure;
  Finding& finding = report(findings, broken, "{} {} {}", framework.version.empty() ? "importing" : "asking",
                            title(framework), failure);
  // These are PyTorch's words for a device that NVML counts and CUDA does not have.
  if (contains(failure, "Invalid device id") || contains(failure, "device < num_gpus")) {
    finding.advise("It counts more devices than CUDA can open. {}", miscount.cure);
  } else if (failure.starts_with("does not answer")) {
    finding.advise("A busy machine or a slow disk can take that long, so try a larger --timeout first.");
  } else {
    finding.advise("See it with `{} -X faulthandler -c 'import {}'`, and install it afresh in a new environment.",
                   shell_quote(machine.python), framework.name);
  }
}

/// TensorFlow is often there only for its data tools, and its plain wheel is a CUDA build without CUDA's libraries.
bool is_bystander(const Snapshot& machine, const Framework& framework) {
  return framework.name != "torch" && framework.devices.empty() &&
         std::ranges::any_of(machine.frameworks, [](const Framework& other) { return !other.devices.empty(); });
}

void check_framework(const Snapshot& machine, const Framework& framework, Findings& findings) {
  const std::string python = shell_quote(machine.python);
  if (!framework.failure.empty()) return report_failure(machine, framework, findings);
  const std::size_t visible = machine.cuda.devices.size();
  if (visible == 0) return;
  if (framework.counted_devices > static_cast<std::int64_t>(visible)) {
    report(findings, miscount, "{} counts {}, and CUDA can open {}", title(framework),
           counted(framework.counted_devices, "device"), visible);
  }
  const std::int64_t driver = machine.cuda.version;
  if (is_bystander(machine, framework)) {
    report(findings, bystander, "{} sees none of {}", title(framework), counted(visible, "device"));
  } else if (framework.cuda.empty()) {
    report(findings, cpu_build, "{} is built for the CPU only", title(framework))
        .advise("Run `{} -m pip install --force-reinstall {}`, with no index for the CPU.", python,
                framework.name == "torch" ? "torch torchvision" : "'tensorflow[and-cuda]'");
  } else if (framework.devices.empty() && parse_integer(split(framework.cuda, '.')[0]) > driver / 1000) {
    report(findings, too_new, "{} is built for CUDA {}, and the driver goes up to {}.{}", title(framework),
           framework.cuda, driver / 1000, driver % 1000 / 10);
  } else if (framework.devices.size() < visible) {
    Finding& finding =
        report(findings, no_devices, "{} sees {} of {}{}", title(framework), framework.devices.size(),
               counted(visible, "device"), framework.why_no_device.empty() ? "" : ": " + framework.why_no_device);
    if (framework.name != "torch") finding.advise("Run `{} -m pip install 'tensorflow[and-cuda]'`.", python);
  } else {
    check_kernels(machine, framework, findings);
    const std::string* growth = machine.variable("TF_FORCE_GPU_ALLOW_GROWTH");
    if (framework.name != "torch" && (growth == nullptr || *growth != "true"))
      report(findings, greedy, "{} sees {}", title(framework), counted(visible, "device"));
  }
}

}  // namespace

std::string examine_frameworks(const Patient& patient, Findings& findings) {
  const Snapshot& machine = patient.machine;
  if (machine.python.empty()) return "";
  std::vector<std::string> found;
  for (const Framework& framework : machine.frameworks) {
    check_framework(machine, framework, findings);
    found.push_back(title(framework) + (!framework.failure.empty() ? ""
                                        : framework.cuda.empty()   ? " for the CPU"
                                                                   : " for CUDA " + framework.cuda));
  }
  return fmt::format("{} in {}", found.empty() ? "neither PyTorch nor TensorFlow" : listed(found), machine.python);
}

}  // namespace datavet::doctor
