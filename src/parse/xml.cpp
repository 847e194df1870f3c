#include "parse/xml.hpp"

#include <fmt/core.h>

#include <optional>
#include <pugixml.hpp>
#include <set>

#include <algorithm>
#include "util/text.hpp"

namespace datavet {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

struct Fault {
  std::string cause;
  std::size_t offset = 0;
};

struct Extent {
  Span whole;
  Span content;
  std::uint32_t next = 0;  ///< The position of the first element after this one and all that it holds.
};

/// The position after a comment, a CDATA section, a declaration or a DOCTYPE that starts at `at`; or else `at`.
std::size_t skip_markup(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  const auto after = [&](std::string_view end) {
    const std::size_t found = text.find(end, at + 2);
    return found == nowhere ? text.size() : found + end.size();
  };
  if (rest.starts_with("<!--")) return after("-->");
  if (rest.starts_with("<![CDATA[")) return after("]]>");
  if (rest.starts_with("<?")) return after("?>");
  return rest.starts_with("<!") ? after(">") : at;
}

void check_reference(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at + 1, 12);
  const std::size_t end = rest.find(';');
  const std::string_view name = end == nowhere ? "" : rest.substr(0, end);
  const bool is_number =
      name.size() > 1 && name[0] == '#' && name.find_first_not_of("0123456789abcdefABCDEFx", 1) == nowhere;
  if (!is_number && !is_one_of(name, {"amp", "lt", "gt", "quot", "apos"}))
    throw Fault{"it has an '&' that must be written as &amp;", at};
}

std::size_t end_of_tag(std::string_view text, std::size_t at) {
  char open_quote = 0;
  for (++at; at < text.size() && (open_quote != 0 || text[at] != '>'); ++at) {
    if (text[at] == '&') check_reference(text, at);
    if (text[at] == '<') throw Fault{"it has a '<' that must be written as &lt;", at};
    if (text[at] == open_quote) {
      open_quote = 0;
    } else if (open_quote == 0 && (text[at] == '"' || text[at] == '\'')) {
      open_quote = text[at];
    }
  }
  return std::min(at + 1, text.size());
}

/// Finds where each element lies, in the order of their start tags. Repairs need that, and pugixml does not say where
/// an element ends. It also passes some faults that Python refuses, which are thrown here.
std::vector<Extent> find_elements(std::string_view text) {
  const auto is_control = [](char c) { return static_cast<unsigned char>(c) < ' ' && !is_space(c); };
  if (const auto* control = std::ranges::find_if(text, is_control); control != text.end())
    throw Fault{"it has a control character", static_cast<std::size_t>(control - text.begin())};

  std::vector<Extent> extents;
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] != '<') {
      if (open.empty() && !is_space(text[at])) throw Fault{"it has text outside its outermost element", at};
      if (text[at] == '&') check_reference(text, at);
      ++at;
      continue;
    }
    if (const std::size_t after = skip_markup(text, at); after > at) {
      const std::string_view markup = text.substr(at, after - at);
      if (at > 0 && markup.starts_with("<?xml ")) throw Fault{"its XML declaration is not at the very start", at};
      if (markup.starts_with("<!DOCTYPE") && contains(markup, "["))
        throw Fault{"its DOCTYPE declares entities or elements, which datavet never reads", at};
      at = after;
      continue;
    }
    const std::size_t end = end_of_tag(text, at);
    const bool is_end_tag = text.substr(at).starts_with("</");
    if (!is_end_tag) {
      if (open.empty() && !extents.empty()) throw Fault{"it has a second outermost element", at};
      if (open.size() == max_nesting) throw Fault{fmt::format("it is nested more than {} deep", max_nesting), at};
      open.push_back(extents.size());
      extents.push_back({span_between(at, end), span_between(end, end)});
    }
    if (!open.empty() && (is_end_tag || text.substr(at, end - at).ends_with("/>"))) {
      Extent& extent = extents[open.back()];
      open.pop_back();
      extent.whole = span_between(extent.whole.begin, end);
      if (is_end_tag) extent.content = span_between(extent.content.begin, at);
      extent.next = static_cast<std::uint32_t>(extents.size());
    }
    at = end;
  }
  return extents;
}

Value string_at(std::string_view content, std::string_view text, Span span) {
  const std::string_view written = trim(span.of(text));
  if (!written.empty())
    span = span_between(written.data() - text.data(), written.data() - text.data() + written.size());
  return {.kind = Value::Kind::string, .text = std::string(trim(content)), .span = span};
}

class XmlBuilder {
 public:
  XmlBuilder(std::string_view text, const char* buffer) : text_(text), buffer_(buffer), extents_(find_elements(text)) {}

  XmlElement build(pugi::xml_node node, std::size_t position, std::size_t depth) {
    if (position >= extents_.size()) throw Fault{"it has markup that datavet cannot follow", 0};
    const Extent& extent = extents_[position];
    count_value(extent);
    line_ += std::ranges::count(text_.substr(counted_to_, extent.whole.begin - counted_to_), '\n');
    counted_to_ = extent.whole.begin;
    XmlElement element{.name = node.name(), .span = extent.whole, .line = line_};
    add_attributes(node, extent, element);

    std::string content;
    std::size_t next = position + 1;
    for (const pugi::xml_node child : node.children()) {
      if (child.type() != pugi::node_element) {
        content += child.value();
      } else if (depth > 0) {
        element.children.push_back(build(child, next, depth - 1));
        next = std::max<std::size_t>(extents_[next].next, next + 1);
      }
    }
    if (extent.next == position + 1) element.text = string_at(content, text_, extent.content);
    return element;
  }

 private:
  void count_value(const Extent& extent) {
    ++values_;
    if (values_ > max_values)
      throw Fault{fmt::format("it has more than {} elements and attributes", grouped(max_values)), extent.whole.begin};
  }

  void add_attributes(pugi::xml_node node, const Extent& extent, XmlElement& element) {
    std::set<std::string_view> keys;
    for (const pugi::xml_attribute attribute : node.attributes()) {
      count_value(extent);
      if (!keys.insert(attribute.name()).second)
        throw Fault{fmt::format("it has the attribute {} twice", quote(attribute.name())), extent.whole.begin};
      // pugixml parses its buffer in place, so a name starts where it does in the text.
      const std::size_t opening = text_.find_first_of("\"'", attribute.name() - buffer_);
      const Span span = span_between(opening + 1, text_.find(text_[opening], opening + 1));
      element.attributes.push_back(string_at(attribute.value(), text_, span));
      element.attributes.back().key = attribute.name();
    }
  }

  std::string_view text_;
  const char* buffer_;
  std::vector<Extent> extents_;
  std::size_t values_ = 0;
  std::uint64_t line_ = 1;
  std::size_t counted_to_ = 0;
};

std::string describe(const pugi::xml_parse_result& result, std::string_view text) {
  if (trim(text).empty()) return "it is empty";
  const std::string closing = fmt::format("</{}", xml_root_name(text));
  if (!xml_root_name(text).empty() && !contains(text, closing)) return "it is truncated: its last end tag is missing";
  if (result.status == pugi::status_end_element_mismatch) return "an end tag does not match its start tag";
  return result.status == pugi::status_no_document_element ? "it has no element" : "a tag is malformed";
}

}  // namespace

const XmlElement& XmlElement::operator[](std::string_view child) const {
  static const XmlElement none;
  const auto found = std::ranges::find(children, child, &XmlElement::name);
  return found == children.end() ? none : *found;
}

const Value& XmlElement::attribute(std::string_view key) const {
  static const Value absent;
  const auto found = std::ranges::find(attributes, key, &Value::key);
  return found == attributes.end() ? absent : *found;
}

ParsedXml parse_xml(std::string_view text, std::size_t depth) {
  try {
    std::string buffer(text);
    pugi::xml_document document;
    const pugi::xml_parse_result result =
        document.load_buffer_inplace(buffer.data(), buffer.size(), pugi::parse_default, pugi::encoding_utf8);
    if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
    if (!result) throw Fault{describe(result, text), static_cast<std::size_t>(result.offset)};
    return {XmlBuilder(text, buffer.data()).build(document.document_element(), 0, depth)};
  } catch (const Fault& fault) {
    const std::uint64_t line_breaks = std::ranges::count(text.substr(0, fault.offset), '\n');
    return {.error = fault.cause, .error_line = line_breaks + 1};
  }
}

std::string_view xml_root_name(std::string_view text) {
  for (std::size_t at = text.find_first_not_of(" \t\r\n"); at != nowhere && text[at] == '<';) {
    const std::size_t after = skip_markup(text, at);
    if (after == at) return text.substr(at + 1, text.find_first_of(" \t\r\n/>", at) - at - 1);
    at = text.find_first_not_of(" \t\r\n", after);
  }
  return {};
}

Span declared_xml_encoding(std::string_view text) {
  if (!text.starts_with("<?xml")) return {};
  const std::string_view declaration = text.substr(0, text.find("?>"));
  const std::size_t opening = declaration.find_first_of("\"'", declaration.find("encoding"));
  const std::size_t closing = opening == nowhere ? nowhere : declaration.find(declaration[opening], opening + 1);
  return closing == nowhere ? Span{} : span_between(opening + 1, closing);
}

std::string xml_escape(std::string_view text) {
  std::string escaped(text);
  for (const auto& [character, entity] :
       {std::pair("&", "&amp;"), {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&apos;"}})
    escaped = replace_all(escaped, character, entity);
  return escaped;
}

}  // namespace datavet
