#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "util/program.hpp"
#include "worker/channel.hpp"

namespace datavet::worker {

/// The path of one of datavet's helper programs: what the environment variable says, or else beside the program.
std::string helper_path(std::string_view name, const char* variable);

/// Why a helper gave no answer.
enum class Silence : std::uint8_t { died, timed_out, out_of_memory };

struct Answer {
  std::optional<std::string> message;
  Silence silence = Silence::died;
  int signal = 0;     ///< That ended a helper which died; 0 if it exited.
  std::string cause;  ///< "Segmentation fault", "exit status 3".
};

/// A helper process, which is killed when this goes. It prints nothing, and Ctrl-C does not reach it.
class Process {
 public:
  /// `variables` are "NAME=value", on top of our own environment.
  explicit Process(const std::string& program, const std::vector<std::string>& variables = {});

  /// If the helper has gone, the next `wait` says so.
  void send(std::string_view message, int descriptor = -1) { channel_.send(message, descriptor); }

  /// The next message. Without one in time, or past the limit on resident memory, the helper is killed.
  Answer wait(double seconds, std::uint64_t memory_limit);

  [[nodiscard]] std::uint64_t resident() const;

 private:
  struct Connection;
  Process(const std::string& program, const std::vector<std::string>& variables, Connection connection);

  Descriptor bell_;
  Channel channel_;
  Subprocess child_;
};

}  // namespace datavet::worker
