#pragma once

#include <string>

#include "model/finding.hpp"
#include "parse/xml.hpp"
#include "source/source.hpp"

namespace datavet {

/// Reads an XML file in the encoding that its byte-order mark or its declaration names, or else in `encoding`. The text
/// is UTF-8, and declares no other encoding. Reports an encoding that Python's ElementTree cannot read.
std::string read_xml_text(const Source& source, const std::string& path, std::size_t limit, const std::string& encoding,
                          Findings& findings);

/// What must go from the text to remove the element and leave no blank line.
Span with_indent(const XmlElement& element, std::string_view text);

}  // namespace datavet
