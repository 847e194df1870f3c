#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace datavet::test {

/// A parser to fuzz. It may refuse its input with an Error; any other exception, or a sanitizer's report, is a find.
struct FuzzTarget {
  std::string_view name;
  std::function<void(std::string_view)> run;
  std::function<std::vector<std::string>()> seeds;
};

std::vector<FuzzTarget> image_targets();
std::vector<FuzzTarget> layout_targets();
std::vector<FuzzTarget> stored_targets();

/// Throws what counts as a find.
void require(bool holds, const char* promise);

}  // namespace datavet::test
