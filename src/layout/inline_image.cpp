#include "layout/inline_image.hpp"

#include <algorithm>
#include "util/base64.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

const Rule bad_base64{{
    .id = "bad-base64",
    .topic = Topic::files,
    .severity = Severity::error,
    .finds = "An image that is written into its row as text, but is not valid base64.",
    .effect = "Decoding the text crashes, or gives a corrupt image.",
    .cure = "Encode the image again. The text is often truncated, or has Python's b'...' around it.",
}};

const Rule remote_image{{
    .id = "remote-image",
    .topic = Topic::files,
    .severity = Severity::warning,
    .finds = "An image that is given by a web address, in a format whose loader downloads it.",
    .effect = "datavet fetches nothing, so the image is unchecked. Training stops if the download fails.",
    .cure = "Download the image, and put the file or its bytes in the dataset.",
}};

}  // namespace

bool is_inline_image(std::string_view text) {
  const auto starts = {"/9j/4", "/9j/2", "/9j/7", "iVBORw0KGg", "R0lGOD", "UklGR"};
  constexpr std::size_t shortest = 24;
  if (text.starts_with("data:")) return contains(text.substr(0, 100), ",") && contains(text.substr(0, 100), "/");
  // A path could start in the same way, but it would have a dot before its extension.
  return text.size() >= shortest && !contains(text.substr(0, 4096), ".") &&
         std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

void add_inline_image(std::string_view text, std::string path, std::string_view field, Sample& sample) {
  if (text.starts_with("data:")) text.remove_prefix(text.find(',') + 1);
  if (auto bytes = from_base64(text)) {
    sample.images.push_back({.path = std::move(path), .field = std::string(field), .bytes = std::move(bytes)});
  } else {
    report(sample.findings, bad_base64, "the image in {} is not valid base64", quote(field)).in(field);
  }
}

void report_remote_image(std::string_view address, std::string_view field, Sample& sample) {
  // The query of an address often holds a signature or a token.
  report(sample.findings, remote_image, "{} was not fetched", quote(address.substr(0, address.find('?')))).in(field);
}

}  // namespace datavet
