#include "base/text.hpp"
#include "judge/checks.hpp"

namespace datavet {
namespace {

using Kind = Value::Kind;

const Rule missing_text{{
    .id = "missing-text",
    .topic = Topic::text,
    .severity = Severity::error,
    .finds = "A sample whose caption or prompt is absent or null.",
    .effect = "The tokenizer crashes on None, or the sample is trained without its caption.",
    .cure = "Write the caption, or remove the sample.",
}};

const Rule empty_text{{
    .id = "empty-text",
    .topic = Topic::text,
    .severity = Severity::warning,
    .finds = "A caption or prompt that is empty or only spaces.",
    .effect = "The sample is trained as if it had no prompt.",
    .cure = "Write a caption, unless it is empty on purpose.",
    .is_ruinous_in_most = true,
}};

const Rule text_type{{
    .id = "text-type",
    .topic = Topic::text,
    .severity = Severity::error,
    .finds = "A caption or prompt that is not a string, or that is a single string when the other captions are lists.",
    .effect = "{loader} or the tokenizer crashes on the caption.",
    .cure = "Give the caption the same type as the others. Where the intended value is certain, the copy in clean/ is "
            "already corrected.",
}};

const Rule no_text{{
    .id = "no-text-column",
    .topic = Topic::text,
    .severity = Severity::off,
    .finds = "A dataset with no captions or prompts at all.",
    .effect = "A text-to-image trainer cannot start.",
    .cure = "Add a column named text or prompt, or pass --text-column with the name of your caption column.",
}};

void check_text(const Value& text, std::string_view subject, Findings& findings) {
  if (text.is_missing()) {
    report(findings, missing_text, "{} is {}", subject, text.untyped ? "empty, which is read as missing" : show(text));
  } else if (text.untyped) {
    check_missing_word(text, findings);
  } else if (!check_finite(text.number, subject, findings)) {
    return;
  } else if (!text.is(Kind::string)) {
    Finding& finding =
        report(findings, text_type, "{} is {}, {}, not a string", subject, show(text), describe(text.kind));
    if (text.is_number()) finding.repair(text.span, text.text, Edit::Kind::string);
  }
  if (text.is(Kind::string) && trim(text.text).empty()) report(findings, empty_text, "{} is empty", subject);
}

bool holds_lists(const Survey& survey, const std::string& name) {
  const auto column = std::ranges::find(survey.rows.members, name, &Column::name);
  return column == survey.rows.members.end() || column->usual == Kind::list;
}

}  // namespace

void check_texts(const Context& context, const Sample& sample, Findings& findings) {
  for (const Value& text : sample.texts) {
    if (text.is(Kind::string) && !text.untyped && !trim(text.text).empty() && !holds_lists(context.survey, text.key))
      continue;
    const auto split = std::ranges::find(context.survey.splits, sample.split, &SplitCounts::name);
    if (split->name == "test" && split->with_text == 0 && context.survey.splits.size() > 1) continue;

    const std::size_t first = findings.size();
    const std::string subject = text.key.empty() ? "the caption" : quote(text.key);
    const bool lists = holds_lists(context.survey, text.key) && !text.untyped;
    if (lists && text.is(Kind::list)) {
      if (text.items.empty()) report(findings, missing_text, "{} is an empty list", subject);
      for (const Value& item : text.items) check_text(item, "an item of " + subject, findings);
    } else if (lists && text.is(Kind::string) && sample.row.find(text.key) != nullptr) {
      report(findings, text_type, "{} is a string, but the others are lists", subject)
          .repair(text.span, "[" + json_quote(text.text) + "]");
    } else {
      check_text(text, subject, findings);
    }
    place_findings(findings, first, text.key);
  }
}

void check_all_texts(const Context& context, Findings& findings) {
  if (!context.dataset.has_texts) report(findings, no_text, "the dataset has no captions or prompts");
}

}  // namespace datavet
