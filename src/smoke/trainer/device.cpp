#include <sys/resource.h>

#include "smoke/trainer/parts.hpp"

#ifdef DATAVET_CUDA
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAFunctions.h>
#endif

// All that differs between a build with CUDA and one without.
namespace datavet::smoke {
namespace {

#ifdef DATAVET_CUDA

void open_card(at::Device device, const Setup& setup, Ready& ready) {
  const int count = c10::cuda::device_count_ensure_non_zero();
  TORCH_CHECK(device.index() < count, "only ", count, " CUDA device(s) are visible, and they are numbered from 0");
  // The first tensor sets up the context and the allocator.
  at::zeros({1}, at::TensorOptions(device));
  c10::cuda::set_device(device.index());
  cudaDeviceProp card{};
  C10_CUDA_CHECK(cudaGetDeviceProperties(&card, device.index()));
  ready.card = card.name;
  if (setup.memory > 0 && setup.memory < card.totalGlobalMem) {
    c10::cuda::CUDACachingAllocator::setMemoryFraction(
        static_cast<double>(setup.memory) / static_cast<double>(card.totalGlobalMem), device.index());
  }
}

std::uint64_t peak_on_card(at::Device device) {
  return c10::cuda::CUDACachingAllocator::getDeviceStats(device.index()).allocated_bytes[0].peak;
}

#else

void open_card(at::Device /*device*/, const Setup& /*setup*/, Ready& /*ready*/) {
  TORCH_CHECK(false, "this libtorch is built without CUDA (docs/smoke.md says how to use your own PyTorch)");
}

std::uint64_t peak_on_card(at::Device /*device*/) { return 0; }

#endif

}  // namespace

at::Device choose_device(const Setup& setup, Ready& ready) {
  if (setup.device == "cpu") return at::kCPU;
  const at::Device device(setup.device.find(':') == std::string::npos ? "cuda:0" : setup.device);
  try {
    open_card(device, setup, ready);
    return device;
  } catch (const c10::Error& error) {
    const std::string reason = error.msg().substr(0, std::min(error.msg().find(". "), error.msg().find('\n')));
    TORCH_CHECK(setup.device == "auto", "cannot use ", setup.device, ": ", reason);
    ready.why_not_cuda = reason;
    return at::kCPU;
  }
}

std::uint64_t peak_memory(at::Device device) {
  if (device.is_cuda()) return peak_on_card(device);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * std::uint64_t{1024};
}

}  // namespace datavet::smoke
