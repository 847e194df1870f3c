#pragma once

#include <string_view>

#include "model/finding.hpp"
#include "parse/json_framer.hpp"
#include "util/text_reader.hpp"

// Faults that any text file of a dataset can have.
namespace datavet {

extern const Rule byte_order_mark;
extern const Rule encoding_rule;

/// Reports a byte-order mark, or an encoding other than UTF-8. Both are cured by reading the file.
void report_encoding(Findings& findings, const Encoding& encoding, std::string_view source);

/// Reports text that is not valid UTF-8, and returns whether it did.
bool report_undecodable(Findings& findings, std::string_view text);

/// Reports, as cured, something that a reader passed over: "3 blank lines, the first here".
void report_passed_over(Findings& findings, const Rule& rule, const Occurrences& occurrences, std::string_view noun,
                        std::string_view source);

}  // namespace datavet
