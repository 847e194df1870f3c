#include <fmt/core.h>

#include "support/cases.hpp"
#include "support/doctest.hpp"

#include <regex>
#include "support/program.hpp"
#include "util/text.hpp"

namespace datavet::test {
namespace {

TEST_CASE("fix cures each failing case that has a cure, and undo restores it") {
  for (const Value& expected : all_cases()) {
    if (expected["status"].integer != 1 || !expected["environment"].is_missing() ||
        is_one_of(expected["group"].text, {"smoke", "doctor"}))
      continue;
    SUBCASE((expected["group"].text + ": " + expected["name"].text).c_str()) {
      const Scratch scratch;
      const std::string path = write_case(scratch, expected);
      const std::string_view folder = split(path, '/').front();
      const std::string flags =
          fmt::format("{} --force {} {}", shell_quote(path), expected["flags"].text, expected["repair"].text);
      const auto before = scratch.snapshot(folder);

      const Run copied = shell(scratch, "datavet fix --to copy " + flags);
      INFO(copied.out, copied.err);
      CHECK(scratch.snapshot(folder) == before);
      if (!expected["incurable"].is_missing()) {
        CHECK_MESSAGE((copied.status == 1 || copied.status == 2), "the status is ", copied.status);
        continue;
      }
      CHECK(copied.status == 0);
      if (copied.status != 0) continue;
      const std::int64_t kept = read_json(scratch, "datavet-out/summary.json")["samples"].integer;
      CHECK(kept >= expected["kept"].integer);

      const Run in_place = shell(scratch, "datavet fix --in-place " + flags);
      INFO(in_place.out, in_place.err);
      CHECK(read_json(scratch, "datavet-out/summary.json")["samples"].integer == kept);
      const auto after = scratch.snapshot(folder);
      // The files are UTF-8 now.
      const std::string again = std::regex_replace(flags, std::regex("--encoding \\S+"), "");
      CHECK(contains(shell(scratch, "datavet fix --in-place " + again).out, "nothing to change"));
      CHECK(scratch.snapshot(folder) == after);
      CHECK(shell(scratch, "datavet undo " + shell_quote(path)).status == 0);
      CHECK(scratch.snapshot(folder) == before);
    }
  }
}

}  // namespace
}  // namespace datavet::test
