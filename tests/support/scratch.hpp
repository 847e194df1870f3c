#pragma once

#include <map>
#include <string>
#include <string_view>

namespace datavet::test {

/// A temporary folder for one test.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string path(std::string_view name = "") const;
  /// Makes the folders above it too, and replaces a file that is there.
  void write(std::string_view name, std::string_view bytes) const;
  [[nodiscard]] std::string read(std::string_view name) const;
  [[nodiscard]] bool has(std::string_view name) const;

  /// Every name under a folder, with a file's bytes or a link's target.
  [[nodiscard]] std::map<std::string, std::string> snapshot(std::string_view folder) const;

 private:
  std::string root_;
};

/// The bytes of a file of the project, such as "testdata/images/sound.jpg".
std::string project_file(std::string_view name);

}  // namespace datavet::test
