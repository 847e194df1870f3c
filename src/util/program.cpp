#include "util/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/fail.hpp"
#include "util/text.hpp"

namespace datavet {

Finished run_program(std::vector<std::string> words) {
  Finished finished{.output = Descriptor(memfd_create("output", MFD_CLOEXEC))};
  const Descriptor errors(memfd_create("errors", MFD_CLOEXEC));
  if (!finished.output || !errors) fail_errno("start", words.front());
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, finished.output.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.get(), STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments.front(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail("cannot start {}: {}", words.front(), describe_errno(error));

  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) fail_errno("wait for", words.front());
  }
  finished.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  std::string said(4096, '\0');
  said.resize(read_range(errors.get(), 0, said.data(), said.size()).value_or(0));
  finished.errors = trim(said);
  return finished;
}

}  // namespace datavet
