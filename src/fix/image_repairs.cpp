#include "fix/image_repairs.hpp"

#include "model/pixel_limit.hpp"
#include "pipeline/parallel.hpp"
#include "util/path.hpp"
#include "util/text.hpp"
#include "worker/pool.hpp"
#include "worker/shared_buffer.hpp"

namespace datavet::fix {
namespace {

std::string describe(const image::Facts& facts) {
  const char* colour = "RGB";
  if (facts.colour == image::Colour::cmyk) colour = "CMYK";
  if (facts.colour == image::Colour::grey) colour = "grey";
  if (facts.colour == image::Colour::palette) colour = "palette";
  return fmt::format("{} {}x{}, {}-bit {}{}, orientation {}", name(facts.format), facts.width, facts.height, facts.bits,
                     colour, facts.alpha ? " with alpha" : "", facts.orientation);
}

std::string describe(const image::Rewrite& wanted) {
  std::vector<std::string> steps{"without metadata"};
  if (wanted.turn_upright) steps.emplace_back("upright");
  if (wanted.to_rgb8) steps.emplace_back("8-bit RGB");
  if (wanted.replace_non_finite)
    steps.push_back(fmt::format("NaN as {} and infinity as {}", wanted.nan_value, wanted.inf_value));
  if (wanted.map_255_to_1) steps.emplace_back("255 as 1");
  return join(steps, ", ");
}

/// Returns the facts of the old image, or nothing if no new one could be made.
std::optional<image::Facts> rewrite_image(worker::Pool& workers, const std::string& from, const std::string& to,
                                          const image::Rewrite& wanted, std::uint64_t max_pixels) {
  const File file = File::open(from);
  worker::SharedBuffer buffer;
  buffer.reserve(file.size());
  const worker::Job job{.size = file.read_at(0, buffer.data(), file.size()),
                        .request = {.pixels = false, .max_pixels = max_pixels},
                        .rewrite = wanted};
  const worker::Outcome outcome = workers.probe(buffer.descriptor(), {&job, 1}).front();
  std::string bytes(outcome.rewritten_size, '\0');
  if (bytes.empty() || read_range(buffer.descriptor(), job.size, bytes.data(), bytes.size()) != bytes.size())
    return std::nullopt;
  File result = create_with_folders(to);
  result.write(bytes);
  result.close();
  return outcome.facts;
}

}  // namespace

void add_image_repair(ImageRepairs& repairs, const Finding& finding, const Repairs& asked) {
  if (finding.remedy < Remedy::strip_metadata || !finding.repaired || !path_within("", finding.path)) return;
  image::Rewrite& wanted = repairs[finding.path];
  wanted.strip_metadata |= finding.remedy == Remedy::strip_metadata;
  wanted.turn_upright |= finding.remedy == Remedy::turn_upright;
  wanted.to_rgb8 |= finding.remedy == Remedy::to_rgb8;
  wanted.replace_non_finite |= finding.remedy == Remedy::replace_non_finite;
  wanted.map_255_to_1 |= finding.remedy == Remedy::map_255_to_1;
  wanted.nan_value = asked.nan_value.value_or(0);
  wanted.inf_value = asked.inf_value.value_or(0);
}

void rewrite_images(const ImageRepairs& repairs, const Check& check, const std::string& folder, ChangeLog& log) {
  const Settings& settings = check.settings;
  worker::Pool workers(settings.jobs, settings.timeout_seconds, settings.max_memory);
  const std::vector<ImageRepairs::value_type> list(repairs.begin(), repairs.end());
  std::vector<std::optional<image::Facts>> before(list.size());
  for_each_in_parallel(list.size(), settings.jobs, [&](std::size_t i) {
    before[i] = rewrite_image(workers, check.layout->tree->absolute(list[i].first), join_path(folder, list[i].first),
                              list[i].second, pixel_limit(check.layout->dataset.profile));
  });
  for (std::size_t i = 0; i < list.size(); ++i) {
    const auto& [path, wanted] = list[i];
    const auto& facts = before[i];
    if (facts) log.add({.action = "rewrite", .path = path, .before = describe(*facts), .after = describe(wanted)});
  }
}

}  // namespace datavet::fix
