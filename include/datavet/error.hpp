#pragma once

#include <stdexcept>

namespace datavet {

/// datavet could not do its job: a wrong setting, a path that holds no dataset, a fault of the machine.
/// A fault of the dataset is never thrown; it is a finding. `what()` is a sentence for the user.
class [[gnu::visibility("default")]] Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace datavet
