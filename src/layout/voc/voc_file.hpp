#pragma once

#include <string>

#include "listing/file_tree.hpp"
#include "model/sample.hpp"

namespace datavet::voc {

/// The text of <filename>; empty if there is none, or the file cannot be read.
std::string named_image(const FileTree& tree, std::string_view path, const std::string& encoding);

/// Reads an XML file into a sample, which has its image already if there is one of the file's name.
void read_file_into(const FileTree& tree, std::string_view path, const std::string& encoding, Sample& sample);

}  // namespace datavet::voc
