#include "doctor/steps.hpp"
#include "util/text.hpp"

namespace datavet::doctor {
namespace {

const Rule gpu_required{{
    .id = "gpu-required",
    .topic = Topic::machine,
    .severity = Severity::error,
    .finds = "No CUDA device that works, under --require-gpu or --min-free-memory.",
    .effect = "Training runs on the CPU, or does not start.",
    .cure = "Cure the first step that fails, or move to a machine with a card.",
}};

const Rule fails{{
    .id = "gpu-work",
    .topic = Topic::machine,
    .severity = Severity::error,
    .finds = "A matrix product that fails on a visible device, runs elsewhere, or gives a wrong result.",
    .effect = "Training fails on that card, or computes wrong numbers.",
    .cure = "Free the card if it is full or exclusive; otherwise read `sudo dmesg | grep Xid`, and leave it out.",
}};

const Rule no_convolution{{
    .id = "gpu-convolution",
    .topic = Topic::machine,
    .severity = Severity::error,
    .finds = "A convolution that fails in a framework, on a device where a matrix product works.",
    .effect =
        "Training fails in its first convolution. A foreign cuDNN, or one too new for the card, is the usual cause.",
    .cure = "Take other CUDA and cuDNN folders out of LD_LIBRARY_PATH. For an old card, install an earlier build.",
}};

void check_convolutions(const Framework& framework, Findings& findings) {
  for (const Device& device : framework.devices) {
    if (!device.failure.empty() || device.convolution_failure.empty()) continue;
    report(findings, no_convolution, "a convolution on cuda:{} through {} fails: {}",
           &device - framework.devices.data(), framework.name, device.convolution_failure);
  }
}

/// Returns on how many it worked.
std::size_t check_devices(const std::vector<Device>& devices, std::string_view through, Findings& findings) {
  for (const Device& device : devices) {
    if (device.failure.empty()) continue;
    report(findings, fails, "a matrix product on cuda:{} through {} fails: {}", &device - devices.data(), through,
           device.failure);
  }
  return std::ranges::count(devices, "", &Device::failure);
}

}  // namespace

std::string examine_work(const Patient& patient, Findings& findings) {
  const Snapshot& machine = patient.machine;
  const std::size_t working = check_devices(machine.cuda.devices, "the driver", findings);
  if (working == machine.cuda.devices.size()) {
    for (const Framework& framework : machine.frameworks) {
      check_devices(framework.devices, framework.name, findings);
      check_convolutions(framework, findings);
    }
  }
  if (working == 0 && (patient.settings.require_gpu || patient.settings.min_free_memory > 0))
    report(findings, gpu_required, "a GPU is required, and there is none that works");
  if (machine.cuda.devices.empty()) return "";
  return fmt::format("a matrix product is right on {} of {}", working, counted(machine.cuda.devices.size(), "device"));
}

}  // namespace datavet::doctor
