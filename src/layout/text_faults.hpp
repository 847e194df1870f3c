#pragma once

#include <string_view>

#include "model/finding.hpp"
#include "parse/json_framer.hpp"
#include "util/text_reader.hpp"

// Faults that any text file of a dataset can have.
namespace datavet {

extern const Rule byte_order_mark;
extern const Rule encoding_rule;

/// Reports a byte-order mark, or an encoding other than UTF-8. Reading the file repairs both.
void report_encoding(Findings& findings, const Encoding& encoding, std::string_view source);

/// Reports text that is not valid UTF-8, and returns whether it did.
bool report_undecodable(Findings& findings, std::string_view text);

/// Reports something that a reader skipped, such as "3 blank lines", and marks it as repaired.
void report_passed_over(Findings& findings, const Rule& rule, const Occurrences& occurrences, std::string_view noun,
                        std::string_view source);

}  // namespace datavet
