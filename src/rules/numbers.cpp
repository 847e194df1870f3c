#include <cmath>

#include "rules/checks.hpp"

namespace datavet {
namespace {

const Rule non_finite{{
    .id = "non-finite-number",
    .topic = Topic::columns,
    .severity = Severity::error,
    .finds = "NaN or infinity, in any field.",
    .effect = "It loads without a word; once it reaches the loss, that is NaN and one step ruins the weights.",
    .cure = "Correct the value, or remove the sample. Write null for a value that is missing.",
}};

const Rule overflow{{
    .id = "precision-overflow",
    .topic = Topic::columns,
    .severity = Severity::error,
    .finds = "A target, or an outlier in a column of floats, that is too large for --precision.",
    .effect = "The cast turns it into infinity, and the loss into NaN.",
    .cure = "Correct or scale the value, or keep it in a wider type.",
}};

}  // namespace

bool check_finite(double number, std::string_view subject, Findings& findings) {
  if (std::isfinite(number)) return true;
  report(findings, non_finite, "{} is {}", subject, std::isnan(number) ? "NaN" : "infinite");
  return false;
}

void check_overflow(const Context& context, const Value& value, std::string_view subject, Findings& findings) {
  const Precision precision = context.settings.precision;
  const double limit = precision == Precision::fp16   ? fp16_overflow
                       : precision == Precision::bf16 ? 0x1.ffp127
                                                      : 0x1.ffffffp127;
  if (std::abs(value.number) < limit) return;
  report(findings, overflow, "{} is {}, and {}", subject, show(value),
         precision == Precision::fp16   ? "fp16 ends at 65504"
         : precision == Precision::bf16 ? "bf16 ends at 3.4e38"
                                        : "fp32 ends at 3.4e38");
}

}  // namespace datavet
