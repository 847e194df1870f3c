#include <string>

#include "support/doctest.hpp"
#include "training/smoke/trace/errors.hpp"

namespace datavet::smoke {
namespace {

const std::string traceback = R"(The following operation failed in the TorchScript interpreter.
Traceback of TorchScript, serialized code (most recent call last):
  File "code/__torch__.py", line 9, in forward
    return torch.matmul(x, weight)
           ~~~~~~~~~~~~ <--- HERE

Traceback of TorchScript, original code (most recent call last):
  File "model.py", line 3, in forward
    x = x @ self.weight
        ~~~~~~~~~~~~~~~ <--- HERE
    y: int = 3  # This may run out of memory.
)";
const std::string advice = "\nFor debugging consider passing CUDA_LAUNCH_BLOCKING=1.\n\n";

TEST_CASE("the reason of a libtorch error lies between its traceback and CUDA's advice") {
  CHECK(reason_in(traceback + "RuntimeError: CUDA error: out of memory" + advice) ==
        "RuntimeError: CUDA error: out of memory");
  CHECK(reason_in(traceback + "builtins.ValueError: too dark.\nReally: it is.") == "builtins.ValueError: too dark");
  CHECK(reason_in(traceback + "no name\n") == "no name");
  CHECK(reason_in("CUDA error: device-side assert triggered" + advice) == "CUDA error: device-side assert triggered");
  CHECK(reason_in("").empty());
}

TEST_CASE("memory runs out in many words") {
  for (const char* reason :
       {"CUDA out of memory. Tried to allocate 2.37 GiB", "std::bad_alloc",
        "DefaultCPUAllocator: can't allocate memory", "GET was unable to find an engine to execute this computation",
        "CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`",
        "cuDNN error: CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED", "cuFFT error: CUFFT_ALLOC_FAILED",
        "NVML_SUCCESS == r INTERNAL ASSERT FAILED at \"CUDACachingAllocator.cpp\":995"})
    CHECK_MESSAGE(means_out_of_memory(reason), std::string(reason));
  CHECK(!means_out_of_memory("CUDA error: an illegal memory access was encountered"));
  CHECK(!means_out_of_memory(reason_in(traceback + "RuntimeError: CUDA error: CUBLAS_STATUS_EXECUTION_FAILED")));
}

}  // namespace
}  // namespace datavet::smoke
