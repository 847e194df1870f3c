#pragma once

#include <string>

#include "model/dataset.hpp"
#include "source/source.hpp"
#include "util/text_reader.hpp"

// Writers write UTF-8. A file's original encoding or byte-order mark is restored unless an enabled rule reports it.
namespace datavet {

/// The encoding to write a file in, given its original one. `allows_mark`: its loaders accept a UTF-8 byte-order mark.
Encoding kept_encoding(const Profile& profile, const Encoding& saved, bool allows_mark = false);

/// Converts the file `written` to the `kept_encoding` of the file `original`. `fallback` is the value of --encoding.
void restore_encoding(const Profile& profile, const Source& source, const std::string& original,
                      const std::string& fallback, const std::string& written, bool allows_mark);

}  // namespace datavet
