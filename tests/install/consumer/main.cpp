#include <cstdio>
#include <datavet/check.hpp>

int main(int count, char** words) {
  try {
    const datavet::CheckResult result = datavet::check(count > 1 ? words[1] : ".", {"--num-classes", "3"});
    std::printf("%zu findings, %zu quarantined\n", result.findings.size(), result.quarantined.size());
    return result.passed ? 0 : 1;
  } catch (const datavet::Error& error) {
    std::puts(error.what());
    return 2;
  }
}
