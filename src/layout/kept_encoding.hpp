#pragma once

#include <string>

#include "model/dataset.hpp"
#include "source/source.hpp"
#include "util/text_reader.hpp"

// Writers write UTF-8. A file gets its own encoding or byte-order mark back where no rule that is on objects to it.
namespace datavet {

/// How a file that was saved as `saved` is to be written. With `allows_mark`, its loaders expect a mark in UTF-8.
Encoding kept_encoding(const Profile& profile, const Encoding& saved, bool allows_mark = false);

/// Gives the file `written` the encoding that it keeps of the file `original`. `fallback` is what --encoding names.
void restore_encoding(const Profile& profile, const Source& source, const std::string& original,
                      const std::string& fallback, const std::string& written, bool allows_mark = false);

}  // namespace datavet
