#include <malloc.h>

#include "image/probe.hpp"
#include "worker/serve.hpp"

int main() {
  // By default each picture's memory would go back to the kernel, and be faulted in again for the next.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  return datavet::worker::serve(datavet::image::probe);
}
