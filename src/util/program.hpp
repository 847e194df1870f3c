#pragma once

#include <string>
#include <vector>

#include "util/file.hpp"

namespace datavet {

struct Finished {
  int status = 0;     ///< As a shell gives it.
  Descriptor output;  ///< A file in memory.
  std::string errors;

  [[nodiscard]] std::string output_path() const { return "/proc/self/fd/" + std::to_string(output.get()); }
  [[nodiscard]] std::string text() const { return read_file(output_path(), SIZE_MAX); }
};

/// Runs a program from the PATH, with no shell and no input, and waits for it. Throws an Error if it cannot be started.
Finished run_program(std::vector<std::string> words);

}  // namespace datavet
