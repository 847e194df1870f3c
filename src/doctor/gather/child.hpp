#pragma once

#include <functional>
#include <string>

namespace datavet::doctor {

struct ChildResult {
  std::string output;   ///< As much as it wrote.
  std::string failure;  ///< "crashes (Segmentation fault)"; empty if it ended well.
};

/// Runs `job` in a child process, which is killed if it takes longer. `job` is given a descriptor to write to, and the
/// child's own streams lead nowhere.
ChildResult in_child(double seconds, const std::function<void(int)>& job);

}  // namespace datavet::doctor
