#include <dlfcn.h>
#include <malloc.h>

#include "image/decode/decode.hpp"
#include "image/probe.hpp"
#include "util/fail.hpp"
#include "util/machine.hpp"
#include "util/path.hpp"
#include "worker/serve.hpp"

namespace {

using namespace datavet;
using Decode = decltype(&image::datavet_decode_image);

/// OpenCV brings over a hundred libraries with it, and under --fast most runs never need them.
Decode load_decoders() {
  static const Decode decode = [] {
    const std::string path = join_path(parent_of(own_executable()), "datavet-decoders.so");
    void* module = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* entry = module == nullptr ? nullptr : dlsym(module, "datavet_decode_image");
    if (entry == nullptr) fail("cannot load the decoders: {}", dlerror());
    return reinterpret_cast<Decode>(entry);
  }();
  return decode;
}

}  // namespace

void datavet::image::datavet_decode_image(const DecodeJob& job, Facts& facts) { load_decoders()(job, facts); }

int main() {
  // By default each picture's memory would go back to the kernel, and be faulted in again for the next.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  return worker::serve(image::probe, [] { load_decoders(); });
}
