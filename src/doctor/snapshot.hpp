#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

/// Lists a struct's members once, for util/wire.hpp and for JSON.
#define DATAVET_FIELDS(...)                        \
  auto members() { return std::tie(__VA_ARGS__); } \
  static constexpr std::string_view field_names = #__VA_ARGS__

// All that is known of a machine. Gathering fills it in and judges nothing; judging looks at nothing else.
// A member that an earlier format lacks keeps its default, which must therefore claim nothing.
namespace datavet::doctor {

inline constexpr int snapshot_format_version = 2;
inline constexpr std::int64_t unknown = -1;

struct PciCard {
  std::string address;
  std::string driver;  ///< The kernel driver that is bound to it.
  DATAVET_FIELDS(address, driver);
};

struct DeviceNode {
  std::string path;
  std::string error;  ///< From opening it.
  DATAVET_FIELDS(path, error);
};

/// A process that NVML lists for a card.
struct Client {
  std::int64_t pid = 0;
  std::int64_t memory = unknown;
  bool graphics = false;
  DATAVET_FIELDS(pid, memory, graphics);
};

/// In nvidia-smi's order.
struct Card {
  std::int64_t error = 0;  ///< NVML's code.
  std::string name;
  std::string uuid;
  std::int64_t minor = unknown;       ///< The N of /dev/nvidiaN.
  std::int64_t capability = unknown;  ///< 86 for 8.6.
  bool mig = false;
  std::int64_t total = 0;
  std::int64_t used = 0;
  std::int64_t free = 0;
  std::int64_t bar1_total = 0;
  std::int64_t bar1_free = 0;
  std::vector<Client> clients;
  std::int64_t clients_error = 0;  ///< NVML's code, if it would not list the compute processes.
  std::vector<std::int64_t> busy;  ///< In percent, for each sample of a watch.
  DATAVET_FIELDS(error, name, uuid, minor, capability, mig, total, used, free, bar1_total, bar1_free, clients,
                 clients_error, busy);
};

struct Nvml {
  bool found = false;
  std::string failure;     ///< If asking it crashed or hung.
  std::int64_t error = 0;  ///< From nvmlInit.
  std::string version;     ///< Of the library.
  std::vector<Card> cards;
  std::vector<DeviceNode> nodes;
  bool watched = false;
  DATAVET_FIELDS(found, failure, error, version, cards, nodes, watched);
};

/// In CUDA's order.
struct Device {
  std::string uuid;
  std::string failure;              ///< What went wrong with a matrix product on it.
  std::string convolution_failure;  ///< Only a framework tries one.
  std::int64_t free = unknown;      ///< Memory, as the driver tells a process that has a context on it.
  DATAVET_FIELDS(uuid, failure, convolution_failure, free);
};

struct Cuda {
  bool found = false;
  std::string failure;
  std::int64_t error = 0;    ///< From cuInit.
  std::int64_t version = 0;  ///< The newest that the driver supports: 12040 for 12.4.
  std::vector<Device> devices;
  DATAVET_FIELDS(found, failure, error, version, devices);
};

/// A process that has a card's device node open.
struct Holder {
  std::int64_t pid = 0;
  std::int64_t parent = 0;
  std::int64_t uid = 0;
  std::string user;
  std::int64_t age = 0;  ///< In seconds.
  std::string name;
  std::string command;
  std::string parent_command;
  bool forked = false;  ///< It has run no program of its own since it was forked.
  std::vector<std::int64_t> minors;
  bool parent_runs_other_program = false;  ///< By their executables, which a new title does not change.
  bool leads_session = false;
  bool has_cuda_thread = false;  ///< The driver starts one in a process that uses it, and a fork does not copy it.
  bool working = false;          ///< It used the CPU while the doctor looked.
  DATAVET_FIELDS(pid, parent, uid, user, age, name, command, parent_command, forked, minors, parent_runs_other_program,
                 leads_session, has_cuda_thread, working);
};

/// One that the user's Python has.
struct Framework {
  std::string name;     ///< "torch" or "tensorflow".
  std::string failure;  ///< Of the import, or of the process.
  std::string version;
  std::string cuda;                  ///< That it was built for; "unknown" if it does not say; empty for the CPU only.
  std::vector<std::string> kernels;  ///< "sm_86" for machine code, "compute_90" for PTX.
  std::string why_no_device;
  std::vector<Device> devices;
  std::int64_t counted_devices = unknown;  ///< PyTorch's count before CUDA starts, which comes from NVML.
  DATAVET_FIELDS(name, failure, version, cuda, kernels, why_no_device, devices, counted_devices);
};

struct Quotas {
  std::int64_t open_files = unknown;
  std::int64_t open_files_ceiling = unknown;
  std::int64_t shm_free = unknown;
  std::int64_t machine_memory = unknown;
  std::int64_t usable_memory = unknown;
  std::int64_t visible_cores = unknown;  ///< In the affinity mask, which is what libraries size their pools by.
  std::int64_t usable_cores = unknown;   ///< Within the cgroup's quota too.
  DATAVET_FIELDS(open_files, open_files_ceiling, shm_free, machine_memory, usable_memory, visible_cores, usable_cores);
};

struct Variable {
  std::string name;
  std::string value;
  DATAVET_FIELDS(name, value);
};

struct Snapshot {
  std::int64_t format_version = snapshot_format_version;
  std::int64_t uid = 0;
  bool in_container = false;
  std::string pid_namespace;        ///< "host", "nested", or empty if that is not known.
  std::vector<Variable> variables;  ///< Those that matter and are set.
  std::vector<PciCard> pci_cards;
  std::string module_version;  ///< Empty if the kernel module is not loaded.
  Nvml nvml;
  Cuda cuda;
  std::vector<Holder> holders;
  std::int64_t hidden_processes = 0;  ///< Whose descriptors we may not see.
  std::vector<std::string> ddp_files;
  std::string python;  ///< Empty if there is none.
  std::vector<Framework> frameworks;
  Quotas limits;
  DATAVET_FIELDS(format_version, uid, in_container, pid_namespace, variables, pci_cards, module_version, nvml, cuda,
                 holders, hidden_processes, ddp_files, python, frameworks, limits);

  /// Null if it is not set.
  [[nodiscard]] const std::string* variable(std::string_view name) const {
    for (const Variable& known : variables) {
      if (known.name == name) return &known.value;
    }
    return nullptr;
  }
};

}  // namespace datavet::doctor
