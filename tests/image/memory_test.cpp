#include <doctest/doctest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <new>

#include "image/probe.hpp"
#include "image/samples.hpp"
#include "image/scan/cursor.hpp"

namespace datavet::image::test {
namespace {

/// While it lives, the process can map only `spare` bytes more than it has.
class MemoryLimit {
 public:
  explicit MemoryLimit(rlim_t spare) {
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    getrlimit(RLIMIT_AS, &before_);
    const rlimit limited{pages * sysconf(_SC_PAGESIZE) + spare, before_.rlim_max};
    REQUIRE(setrlimit(RLIMIT_AS, &limited) == 0);
  }
  MemoryLimit(const MemoryLimit&) = delete;
  MemoryLimit& operator=(const MemoryLimit&) = delete;
  ~MemoryLimit() { setrlimit(RLIMIT_AS, &before_); }

 private:
  rlimit before_{};
};

// AddressSanitizer aborts where malloc would fail.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE("a codec that runs out of memory does not blame the file") {
  const std::string file = fixture("large.webp");
  const MemoryLimit limit(32 << 20);
  CHECK_THROWS_AS(probe(as_bytes(file), {}), std::bad_alloc);
}
#endif

}  // namespace
}  // namespace datavet::image::test
