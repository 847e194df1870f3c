// A library for LD_PRELOAD that makes the files under $FAULT_FOLDER behave as on bad storage.
//   FAULT_DELAY_US   each open and stat waits this long; $FAULT_LOG gets the most that ever waited at once
//   FAULT_ERRNO      each open fails so
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

long setting(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? 0 : std::strtol(text, nullptr, 10);
}

bool is_affected(std::string_view path) {
  static const char* const folder = std::getenv("FAULT_FOLDER");
  return folder != nullptr && path.starts_with(folder);
}

template <class Function>
Function* real(Function* /*type*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

struct Waiters {
  std::atomic<int> now = 0;
  std::atomic<int> most = 0;

  ~Waiters() {
    const char* log = std::getenv("FAULT_LOG");
    FILE* file = log != nullptr && most > 0 ? std::fopen(log, "w") : nullptr;
    if (file == nullptr) return;
    std::fprintf(file, "%d", most.load());
    std::fclose(file);
  }
} waiters;

void delay(const char* path) {
  static const long microseconds = setting("FAULT_DELAY_US");
  if (microseconds == 0 || !is_affected(path)) return;
  const int now = ++waiters.now;
  if (now > waiters.most) waiters.most = now;
  usleep(microseconds);
  --waiters.now;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's own names are reserved.
extern "C" int open(const char* path, int flags, ...) {
  static const auto call = real(open, "open");
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = (flags & O_CREAT) != 0 ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  delay(path);
  if (is_affected(path) && setting("FAULT_ERRNO") != 0) {
    errno = static_cast<int>(setting("FAULT_ERRNO"));
    return -1;
  }
  return call(path, flags, mode);
}

extern "C" int statx(int folder, const char* path, int flags, unsigned mask, struct statx* status) {
  static const auto call = real(statx, "statx");
  delay(path);
  return call(folder, path, flags, mask, status);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
