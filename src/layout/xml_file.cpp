#include "layout/xml_file.hpp"

#include <algorithm>

#include "layout/text_faults.hpp"
#include "util/text.hpp"
#include "util/text_reader.hpp"

namespace datavet {
namespace {

bool is_utf8_name(std::string_view name) { return is_one_of(name, {"", "utf-8", "utf8"}); }

/// ElementTree reads no other encodings than these, UTF-8 and UTF-16.
bool has_one_byte_characters(std::string_view name) {
  const auto families = {"iso-8859", "iso8859", "latin", "windows-125", "cp125", "koi8", "ascii", "us-ascii"};
  return std::ranges::any_of(families, [&](std::string_view family) { return name.starts_with(family); });
}

}  // namespace

std::string read_xml_text(const Source& source, const std::string& path, std::size_t limit, const std::string& encoding,
                          Findings& findings) {
  Text text = read_text(source.open(path), limit);
  const std::string declared = to_lower(declared_xml_encoding(text.utf8).of(text.utf8));
  const std::string marked = to_lower(text.encoding.name);
  const bool declares_wide = declared.starts_with("utf-16") || declared.starts_with("utf-32");
  const auto report_false_declaration = [&] {
    report(findings, encoding_rule, "the file is not in the encoding that it declares, {}", quote(declared)).cured();
  };
  if (!marked.empty()) {
    if (!marked.starts_with("utf-16")) {
      report_encoding(findings, text.encoding, "");
    } else if (!declared.empty() && !declares_wide) {
      report_false_declaration();
    }
  } else if (is_utf8_name(declared)) {
    if (!encoding.empty() && !is_utf8(text.utf8)) {
      text = read_text(source.open(path), limit, encoding);
      report_encoding(findings, text.encoding, "");
    }
  } else if (declares_wide || !is_known_encoding(declared)) {
    report_false_declaration();
  } else {
    text = read_text(source.open(path), limit, declared);
    if (!has_one_byte_characters(declared)) report_encoding(findings, {declared}, "");
  }
  const Span name = declared_xml_encoding(text.utf8);
  if (!is_utf8_name(declared) && !name.empty()) text.utf8.replace(name.begin, name.end - name.begin, "UTF-8");
  return std::move(text.utf8);
}

Span with_indent(const XmlElement& element, std::string_view text) {
  const std::size_t last_before = text.substr(0, element.span.begin).find_last_not_of(" \t\r\n");
  return span_between(last_before + 1, element.span.end);
}

}  // namespace datavet
