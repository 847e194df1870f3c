#pragma once

#include "model/sample.hpp"

// Images that are written into a record as base64 text.
namespace datavet {

/// Whether the text is a data URL, or begins as a JPEG, PNG, GIF or WebP file does in base64.
bool is_inline_image(std::string_view text);

/// Adds the image to the sample under this path, or reports that its text cannot be decoded.
void add_inline_image(std::string_view text, std::string path, std::string_view field, Sample& sample);

/// Reports an image that lies at a web address, and was therefore not checked.
void report_remote_image(std::string_view address, std::string_view field, Sample& sample);

}  // namespace datavet
