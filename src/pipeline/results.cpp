#include "pipeline/results.hpp"

#include "base/interrupt.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "output/records.hpp"
#include "output/report/html.hpp"
#include "pipeline/parallel.hpp"
#include "pipeline/withholding.hpp"
#include "source/folder_source.hpp"

namespace datavet {
namespace {

void write_groups(const Duplicates& duplicates, bool withholds, const std::string& path) {
  BufferedFile file(File::create(path));
  for (const DuplicateGroup& group : duplicates.groups) file.write(group_line(withholds ? without_text(group) : group));
  file.close();
}

/// Leaves out the thumbnails of images that lie outside the dataset, and keeps the results as private as the others.
std::vector<Thumbnail*> thumbnails_to_show(Gallery& gallery, const Check& check, OutFolder& out, Summary& summary) {
  std::vector<Thumbnail*> shown;
  std::string withheld;
  for (Thumbnail& thumbnail : gallery.thumbnails) {
    const std::string& file = thumbnail.ref.is_embedded() ? thumbnail.ref.locator.container : thumbnail.ref.path;
    if (!check.outside->has(file)) {
      shown.push_back(&thumbnail);
      out.keep_as_private_as(check.tree->absolute(file));
    } else if (withheld.empty()) {
      withheld = file;
    }
  }
  if (!withheld.empty()) summary.sections.push_back(about_withheld_thumbnails(*check.outside, withheld));
  return shown;
}

image::Render render_for(const Thumbnail& thumbnail) {
  return {thumbnail.is_mask ? image::Render::Kind::mask_thumbnail : image::Render::Kind::thumbnail, thumbnail.side};
}

}  // namespace

void make_thumbnails(const std::vector<Thumbnail*>& thumbnails, const Check& check, ImageTools& tools) {
  // The limit on the bytes that are read to fetch images for the report. A run that has spared itself the reading of
  // shards must not read them for pictures after all.
  const std::uint64_t fetch_budget = (check.timings.parts_reused > 0 ? 32 : 256) << 20;
  std::vector<Digest> keys;
  keys.reserve(thumbnails.size());
  for (const Thumbnail* thumbnail : thumbnails)
    keys.push_back(tools.keys.for_rendering(thumbnail->content, render_for(*thumbnail)));
  auto cached = tools.cache.get(keys);

  std::vector<std::size_t> uncached;
  std::vector<ImageRef> refs;
  for (std::size_t i = 0; i < thumbnails.size(); ++i) {
    if (auto& hit = cached[i]) {
      thumbnails[i]->bytes = std::move(*hit);
    } else {
      uncached.push_back(i);
      refs.push_back(thumbnails[i]->ref);
    }
  }
  std::vector<ImageFile> images = check.fetch(refs, fetch_budget);
  for_each_in_parallel(images.size(), check.settings.jobs, [&](std::size_t i) {
    Thumbnail& thumbnail = *thumbnails[uncached[i]];
    thumbnail.bytes =
        render_image(tools.workers, *check.tree, images[i], render_for(thumbnail), pixel_limit(check.dataset.profile));
    // The file may have changed since it was checked.
    if (images[i].state == FileState::present && images[i].content == thumbnail.content)
      tools.cache.put(keys[uncached[i]], thumbnail.bytes);
  });
}

Results::Results(Check& check, const Context& context, const Guesses& guesses, OutFolder& out)
    : check_(check),
      out_(out),
      duplicates_(*context.duplicates),
      withholds_(check.outside->has_text()),
      nothing_{no_dataset_, context.settings, no_survey_, &no_duplicates_},
      verdicts_(out.staging(), context.dataset.profile),
      samples_(context, File::create(join_path(out.staging(), "samples.jsonl")), withholds_),
      lists_(out.staging()),
      clean_(withholds_ ? nullptr : check.writer(join_path(out.staging(), "clean"), Purpose::check)),
      statistics_(withholds_ ? nothing_ : context),
      gallery_(withholds_ ? nothing_ : context),
      review_(withholds_ ? nothing_ : context, guesses) {}

std::vector<Sink*> Results::sinks() {
  if (withholds_) return {&verdicts_, &samples_, &lists_};
  std::vector<Sink*> all{&verdicts_, &samples_, &lists_, &statistics_, &gallery_, &review_};
  if (clean_) all.push_back(clean_.get());
  return all;
}

void Results::publish(Summary& summary, ImageTools& tools) {
  summary.has_clean = summary.has_clean && clean_;
  write_groups(duplicates_, withholds_, join_path(out_.staging(), "duplicates.jsonl"));
  gallery_.choose(summary, statistics_.examples());
  review_.choose(gallery_);
  gallery_.choose_side();
  if (summary.has_clean) summary.fix_path = path_argument(display_path(absolute_path(check_.path)));
  summary.fix_flags = check_.settings.flags_for_fix;
  const Dataset& dataset = check_.dataset;
  const bool has_files = is_local(check_.tree->source()) && !dataset.has_containers && !dataset.is_traced;
  const std::string way_to_files =
      has_files ? join_path(".", relative_path(real_path(out_.path()), real_path(dataset.root))) : "";
  make_thumbnails(thumbnails_to_show(gallery_, check_, out_, summary), check_, tools);
  write_new_file(join_path(out_.staging(), "report.html"),
                 html_report(way_to_files, summary, statistics_, gallery_, review_));
  tools.cache.flush();
  check_.timings.cache_trouble = tools.cache.trouble();
  check_.timings.reporting = check_.watch.lap();
  publish_summary(summary, check_.timings, out_);
}

void keep_as_private_as(const Check& check, OutFolder& out) {
  // One more look at each of a million files would slow every run down, and their modes seldom differ.
  constexpr std::size_t most_looked_at = 500;
  const FileTree& tree = *check.tree;
  out.keep_as_private_as(tree.root());
  const std::vector<std::string>& indexes = check.dataset.index_files;
  for (std::size_t i = 0; i < indexes.size(); i += 1 + indexes.size() / most_looked_at)
    out.keep_as_private_as(tree.absolute(indexes[i]));
  if (tree.file(check.dataset.classes.origin) != nullptr)
    out.keep_as_private_as(tree.absolute(check.dataset.classes.origin));
  const auto files = tree.files();
  for (std::size_t i = 0; i < files.size(); i += 1 + files.size() / most_looked_at) {
    if (!is_hidden(files[i].path)) out.keep_as_private_as(tree.absolute(files[i].path));
  }
}

void publish_summary(Summary& summary, const Timings& timings, OutFolder& out) {
  summary.timings = timings;
  summary.seconds = timings.total();
  summary.out = out.path();
  write_new_file(join_path(out.staging(), "summary.json"), summary_json(summary));
  throw_if_interrupted();
  out.commit();
}

}  // namespace datavet
