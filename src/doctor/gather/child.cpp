#include "doctor/gather/child.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "util/fail.hpp"
#include "util/file.hpp"
#include "util/interrupt.hpp"
#include "util/stopwatch.hpp"

namespace datavet::doctor {
namespace {

[[noreturn]] void be_child(int output, const std::function<void(int)>& job) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  const int nowhere = open("/dev/null", O_RDWR);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
  try {
    job(output);
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

}  // namespace

ChildResult in_child(double seconds, const std::function<void(int)>& job) {
  const Descriptor output(memfd_create("answer", 0));
  const pid_t child = output ? fork() : -1;
  if (child < 0) fail_errno("start", "a process");
  if (child == 0) be_child(output.get(), job);

  ChildResult result;
  int status = 0;
  Stopwatch watch;
  for (double waited = 0; waitpid(child, &status, WNOHANG) == 0; usleep(5000)) {
    throw_if_interrupted();
    if ((waited += watch.lap()) < seconds) continue;
    // One that is stuck in the driver cannot even be killed, so it is not waited for.
    kill(-child, SIGKILL);
    result.failure = fmt::format("does not answer in {:g} s", seconds);
    break;
  }
  if (WIFSIGNALED(status)) result.failure = fmt::format("crashes ({})", strsignal(WTERMSIG(status)));
  if (WIFEXITED(status) && status != 0) result.failure = fmt::format("exits with status {}", WEXITSTATUS(status));
  result.output.resize(1 << 20);
  result.output.resize(read_range(output.get(), 0, result.output.data(), result.output.size()).value_or(0));
  return result;
}

}  // namespace datavet::doctor
