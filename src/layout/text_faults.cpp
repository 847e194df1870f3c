#include "layout/text_faults.hpp"

#include "util/text.hpp"

namespace datavet {

const Rule byte_order_mark{{
    .id = "byte-order-mark",
    .topic = Topic::text_files,
    .severity = Severity::error,
    .finds = "A UTF-8 file that starts with a byte-order mark, which Notepad and Excel often add.",
    .effect = "Hugging Face skips the mark, but json.loads crashes on it, and other readers treat it as part of the "
              "first value.",
    .cure = "Save the file as UTF-8 without a byte-order mark, or use the converted copy in clean/.",
}};

const Rule encoding_rule{{
    .id = "encoding",
    .topic = Topic::text_files,
    .severity = Severity::error,
    .finds = "A text file that is not UTF-8: it is in UTF-16, UTF-32 or the encoding given with --encoding.",
    .effect = "{loader} reads the file as UTF-8, and fails.",
    .cure = "Save the file as UTF-8, or use the converted copy in clean/.",
}};

namespace {

const Rule undecodable_text{{
    .id = "undecodable-text",
    .topic = Topic::text_files,
    .severity = Severity::error,
    .finds = "Bytes that are not valid in the file's encoding.",
    .effect = "{loader} fails to decode the file.",
    .cure = "Give the file's encoding with --encoding. datavet then writes a UTF-8 copy to clean/.",
}};

}  // namespace

void report_encoding(Findings& findings, const Encoding& encoding, std::string_view source) {
  if (!encoding.name.empty()) {
    report(findings, encoding_rule, "the file is in {}, not UTF-8", encoding.name).at(source).cured();
  } else if (encoding.has_bom) {
    report(findings, byte_order_mark, "the file starts with a byte-order mark").at(source, 1).cured();
  }
}

bool report_undecodable(Findings& findings, std::string_view text) {
  // UTF-16 can be valid UTF-8, with a zero byte beside each letter. Without this, such a caption would pass.
  if (text.size() >= 2 && (text[0] == '\0') != (text[1] == '\0')) {
    report(findings, undecodable_text,
           "the text has zero bytes, as UTF-16 without a byte-order mark does; try --encoding utf-16-le or utf-16-be");
    return true;
  }
  if (is_utf8(text)) return false;
  report(findings, undecodable_text, "the text is not valid UTF-8");
  return true;
}

void report_passed_over(Findings& findings, const Rule& rule, const Occurrences& occurrences, std::string_view noun,
                        std::string_view source) {
  if (occurrences.count == 0) return;
  report(findings, rule, "the file has {}{}", counted(occurrences.count, noun),
         occurrences.count > 1 ? ", starting on this line" : "")
      .at(source, occurrences.first_line)
      .cured();
}

}  // namespace datavet
