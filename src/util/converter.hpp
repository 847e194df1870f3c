#pragma once

#include <memory>
#include <string>

namespace datavet {

/// Users know encodings by Python's names, a few of which iconv spells differently.
std::string iconv_name(const std::string& name);

/// An iconv_t; null if this system does not know one of the encodings.
std::shared_ptr<void> open_converter(const std::string& to, const std::string& from);

}  // namespace datavet
