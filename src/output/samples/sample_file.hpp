#pragma once

#include <map>

#include "base/file.hpp"
#include "judge/judge.hpp"
#include "model/sink.hpp"

namespace datavet {

/// Writes samples.jsonl, and describes it in the summary under `samples_file`. pipeline/diff/table.cpp reads both.
class SampleFile : public Sink {
 public:
  static constexpr std::int64_t format_version = 1;

  /// `withholds` says that the samples come without their labels, which were read from outside the dataset.
  SampleFile(const Context& context, File file, bool withholds)
      : context_(context), file_(std::move(file)), withholds_(withholds) {}

  void prepare(const Sample& sample, Verdict& verdict) const override;
  void add(const Sample& sample, const Verdict& verdict) override;
  void add_for_dataset(const Finding& finding) override;
  void finish() override { file_.close(); }
  void add_to_summary(Summary& summary) const override;

 private:
  [[nodiscard]] std::string line_of(const Sample& sample, const Verdict& verdict) const;

  const Context& context_;
  BufferedFile file_;
  bool withholds_;
  /// The sum of the hashes of the lines, which therefore may be sorted or get other line breaks.
  std::uint64_t checksum_ = 0;
  std::map<std::string, Severity> severities_;
  std::map<std::string, std::uint64_t> findings_of_dataset_;
};

}  // namespace datavet
