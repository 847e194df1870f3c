#include "shard/result.hpp"

#include "parse/json.hpp"
#include "pipeline/batches.hpp"
#include "pipeline/image_tools.hpp"
#include "shard/fingerprint.hpp"
#include "util/fail.hpp"
#include "util/interrupt.hpp"
#include "util/json_text.hpp"
#include "util/path.hpp"
#include "util/wire.hpp"

namespace datavet::shard {
namespace {

/// Copies the samples into the result. An image gets a stamp only if it has not changed since before it was read.
void store_with_stamps(const Spool& observed, const Check& check, Moment started, Spool& result) {
  const auto stamp = [&](Batch& batch) {
    std::vector<StoredSample> stored;
    stored.reserve(batch.samples.size());
    for (Sample& sample : batch.samples) {
      std::vector<Stamp> stamps;
      stamps.reserve(sample.images.size());
      for (const ImageFile& image : sample.images) {
        const bool is_own_file = was_read(image) && !check.layout->is_shared_by_part;
        stamps.push_back(is_own_file ? stamp_of(join_path(check.layout->dataset.root, image.path), started) : no_stamp);
      }
      stored.push_back({std::move(sample), std::move(stamps)});
    }
    batch.samples.clear();
    batch.block = wire::encode(stored);
  };
  // Looking at files is mostly waiting.
  replay(observed, 4 * check.settings.jobs, stamp, [&](Batch& batch) { result.append(batch.block); });
}

}  // namespace

Written write_result(Check& check, const std::string& path, std::vector<Assignment> assignments, OutFolder& out,
                     const ProgressListener& progress) {
  Layout& layout = *check.layout;
  for (Assignment& assignment : assignments) assignment.folder = absolute_path(join_path(assignment.folder, "."));
  Spool spool(File::create(join_path(out.staging(), "shard.bin")));
  spool.append(wire::encode(Origin{layout.share.index, layout.share.count, absolute_path(path), std::move(assignments),
                                   check.settings.files, fingerprint_of_data(*layout.tree, path, check.settings.jobs),
                                   fingerprint_of_settings(check.settings)}));
  const auto known = std::ssize(layout.findings);
  ImageTools tools(layout.dataset.root, check.settings);
  Written written;
  const Moment started = Moment::clock::now();
  Spool observed(out.staging());
  written.timings = observe(
      layout, check.settings, tools, observed,
      [&](auto step, std::uint64_t samples, double share) { progress(step, written.samples = samples, share); });
  store_with_stamps(observed, check, started, spool);
  Timings& timings = written.timings;
  timings.cache_trouble = tools.cache.trouble();
  const std::uint64_t ending_at =
      spool.append(wire::encode(Ending{{layout.findings.begin() + known, layout.findings.end()},
                                       timings.by_identity,
                                       timings.by_content,
                                       timings.probed,
                                       layout.is_shared_by_part ? stamp_of_archives(layout, started) : no_stamp}));
  spool.close();

  JsonObject json;
  json.value("format_version", format_version).text("datavet_version", DATAVET_VERSION);
  json.value("index", layout.share.index).value("count", layout.share.count).value("samples", written.samples);
  written.json = json.value("probed", timings.probed).value("bytes", spool.size()).value("ending_at", ending_at).line();
  write_new_file(join_path(out.staging(), "shard.json"), written.json);
  throw_if_interrupted();
  out.commit();
  return written;
}

Reader::Reader(std::string result_folder) : folder(std::move(result_folder)) {
  const std::string name = display_path(folder);
  const Value json = parse_json(read_file(join_path(folder, "shard.json"), 1 << 16)).value;
  if (!json["format_version"].is_number()) fail("{}: shard.json is damaged; run that shard again", name);
  if (json["format_version"].integer == 1) {
    version = wire::Version::first;
  } else if (json["format_version"].integer != format_version) {
    fail("{} has format version {}, and this datavet reads 1 to {}; merge with the datavet that wrote it", name,
         json["format_version"].text, format_version);
  }
  size_ = json["bytes"].integer;
  ending_at_ = json["ending_at"].integer;
  read_block(position_, origin);
  std::uint64_t at_ending = ending_at_;
  read_block(at_ending, ending);
}

/// The file is opened for each block, since there may be more shards than descriptors.
template <class Value>
void Reader::read_block(std::uint64_t& position, Value& value) const {
  const std::string path = join_path(folder, "shard.bin");
  if (!is_file(path)) fail("{} is unfinished: it has no shard.bin; run that shard again", display_path(folder));
  const Spool spool(File::open(path));
  if (spool.size() != size_ || ending_at_ >= size_)
    fail("{} is unfinished or damaged: shard.bin has the wrong size; run that shard again", display_path(folder));
  try {
    std::string block;
    spool.read(position, block);
    value = wire::decode<Value>(block, version);
  } catch (const Error& error) {
    fail("{}: {}; run that shard again", display_path(path), error.what());
  }
}

StoredSample* Reader::front() {
  while (taken_ == batch_.size() && position_ < ending_at_) {
    batch_.clear();
    taken_ = 0;
    read_block(position_, batch_);
    for (StoredSample& stored : batch_) stored.version = version;
  }
  return taken_ < batch_.size() ? &batch_[taken_] : nullptr;
}

}  // namespace datavet::shard
