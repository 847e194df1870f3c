#pragma once

#include <map>
#include <string>
#include <vector>

#include "layout/locate.hpp"
#include "parse/xml.hpp"

namespace datavet::cvat {

/// One XML file, with the places of its images.
struct Export {
  struct Image {
    Span span;
    Span with_indent;
    std::uint64_t line = 0;
  };

  std::string text;
  std::vector<Image> images;
  std::vector<std::string> labels;
  /// For each subset, some names of its images.
  std::map<std::string, std::vector<std::string>> some_names;
  Findings findings;
  bool is_whole = false;

  std::string path;                         ///< From the root.
  std::map<std::string, PathFrame> frames;  ///< By subset.
};

/// Throws an Error for a file that has tracks, or that is larger than 1 GiB.
Export read_export(const Source& source, const std::string& path, const std::string& encoding);

}  // namespace datavet::cvat
