#include "layout/formats/chat/chat.hpp"

#include <algorithm>
#include <map>

#include "base/interrupt.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "layout/engine/rows.hpp"
#include "layout/formats/chat/dialect.hpp"
#include "layout/formats/chat/turns.hpp"
#include "layout/layout.hpp"
#include "layout/rows/manifest.hpp"
#include "model/settings/profile.hpp"
#include "model/splits.hpp"

namespace datavet {
namespace {

class ChatLayout : public RowLayout {
 public:
  ChatLayout(Reading reading, Location& location)
      : RowLayout(std::move(reading), location.settings), dialects_(chat::dialects_of(location, *this)) {
    const Settings& settings = location.settings;
    report_descriptions(location);
    for (std::size_t i = 0; i < indexes.size(); ++i)
      chat::settle_dialect(dataset.profile, !settings.rules.empty(), indexes[i].path, indexes[i].split, dialects_[i],
                           findings);

    const IndexEntry& first = indexes.front();
    dataset.traits = {indexes.size() == 1 ? first.path : counted(indexes.size(), "file")};
    chat::describe(chat::main_dialect(dialects_), settings.max_tokens, dataset.traits);
    if (first.base_dir.base != parent_of(first.path))
      dataset.traits.push_back(fmt::format(
          "image paths start at {}", first.base_dir.base.empty() ? "the top of the dataset" : first.base_dir.base));
  }

 private:
  void read_row(const Manifest& manifest, Sample& sample) const override {
    if (!sample.broken)
      chat::read_row(dialects_[sample.origin.part], {*tree, manifest.base_dir, manifest.path}, sample);
    // json.dump writes a whole array on one line, and the line then says nothing.
    if (!manifest.is_array_file || sample.origin.line != 1) return;
    for (Finding& finding : sample.findings)
      finding.what += fmt::format(" (row {} of the array)", grouped(sample.origin.position + 1));
  }

  void report_descriptions(Location& location) {
    std::set<std::string_view> unreadable;
    for (const IndexEntry& index : indexes) {
      const chat::FileSurvey& survey = chat::survey_of(location, *tree, index.path);
      findings.insert(findings.end(), survey.departures.begin(), survey.departures.end());
      if (survey.info == nullptr || survey.info->error.empty() || !unreadable.insert(survey.info->path).second)
        continue;
      report(findings, chat::wrong_form, "the file is not valid JSON: {}", survey.info->error)
          .at(survey.info->path)
          .known_by_place();
    }
  }

  std::vector<chat::Dialect> dialects_;
};

}  // namespace

std::unique_ptr<Layout> open_chat(Reading reading, Location& location) {
  return std::make_unique<ChatLayout>(std::move(reading), location);
}

}  // namespace datavet
