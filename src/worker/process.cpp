#include "worker/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>

#include "util/fail.hpp"
#include "util/interrupt.hpp"
#include "util/machine.hpp"
#include "util/path.hpp"

namespace datavet::worker {
namespace {

/// Starts the program and returns our end of its channel.
Descriptor spawn(const std::string& program, const std::vector<std::string>& variables, int bell, int& id) {
  std::array<int, 2> ends{};
  if (bell < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_errno("start", program);
  Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);
  // Out of the way of the numbers that the helper gets.
  const Descriptor their_bell(fcntl(bell, F_DUPFD_CLOEXEC, bell_descriptor + 1));
  if (!their_bell) fail_errno("start", program);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, theirs.get(), channel_descriptor);
  posix_spawn_file_actions_adddup2(&actions, their_bell.get(), bell_descriptor);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::array<char*, 2> arguments{const_cast<char*>(program.c_str()), nullptr};
  std::vector<char*> environment;
  environment.reserve(variables.size());
  for (const std::string& variable : variables) environment.push_back(const_cast<char*>(variable.c_str()));
  for (char** variable = environ; *variable != nullptr; ++variable) environment.push_back(*variable);
  environment.push_back(nullptr);

  const int error = posix_spawn(&id, program.c_str(), &actions, &attributes, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) fail("cannot start {}: {}", program, describe_errno(error));
  return ours;
}

}  // namespace

std::string helper_path(std::string_view name, const char* variable) {
  if (std::string chosen = environment(variable); !chosen.empty()) return chosen;
  return normalise_path(join_path(parent_of(own_executable()), join_path("../libexec/datavet", name)));
}

Process::Process(const std::string& program, const std::vector<std::string>& variables)
    : bell_(eventfd(0, EFD_CLOEXEC)), channel_(spawn(program, variables, bell_.get(), id_)) {}

Process::~Process() { end(); }

std::uint64_t Process::resident() const { return resident_bytes(id_); }

int Process::end() {
  int status = 0;
  if (id_ == 0) return status;
  kill(id_, SIGKILL);
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
  id_ = 0;
  return status;
}

Answer Process::wait(double seconds, std::uint64_t memory_limit) {
  using Clock = std::chrono::steady_clock;
  constexpr int tick_milliseconds = 10;
  double waited = 0;
  for (auto last = Clock::now();;) {
    if (auto message = channel_.take()) return {.message = std::move(message)};
    throw_if_interrupted();
    if (channel_.ready(bell_.get(), tick_milliseconds)) {
      if (channel_.receive()) continue;
      const int status = end();
      if (WIFSIGNALED(status)) return {.signal = WTERMSIG(status), .cause = strsignal(WTERMSIG(status))};
      return {.cause = fmt::format("exit status {}", WEXITSTATUS(status))};
    }
    // A long gap means that we were stopped ourselves, by Ctrl-Z or a scheduler, and is not the helper's doing.
    const auto now = Clock::now();
    waited += std::min(std::chrono::duration<double>(now - std::exchange(last, now)).count(), 0.25);
    if (waited > seconds || resident() > memory_limit) {
      end();
      return {.silence = waited > seconds ? Silence::timed_out : Silence::out_of_memory};
    }
  }
}

}  // namespace datavet::worker
