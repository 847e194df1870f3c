#include "shard/result.hpp"

#include "parse/json.hpp"
#include "pipeline/image_tools.hpp"
#include "shard/fingerprint.hpp"
#include "util/fail.hpp"
#include "util/interrupt.hpp"
#include "util/json_text.hpp"
#include "util/path.hpp"
#include "util/wire.hpp"

namespace datavet::shard {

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
  written.timings = observe(layout, check.settings, tools, spool, [&](auto step, std::uint64_t samples, double share) {
    progress(step, written.samples = samples, share);
  });
  Timings& timings = written.timings;
  timings.cache_trouble = tools.cache.trouble();
  const std::uint64_t ending_at =
      spool.append(wire::encode(Ending{{layout.findings.begin() + known, layout.findings.end()},
                                       timings.by_identity,
                                       timings.by_content,
                                       timings.probed}));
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
  if (json["format_version"].integer != format_version) {
    fail("{} has format version {}, and this datavet reads {}; merge with the datavet that wrote it", name,
         json["format_version"].text, format_version);
  }
  size_ = json["bytes"].integer;
  ending_at_ = json["ending_at"].integer;
  read_block(origin);
}

/// The file is opened for each block, since there may be more shards than descriptors.
template <class Value>
void Reader::read_block(Value& value) {
  const std::string path = join_path(folder, "shard.bin");
  if (!is_file(path)) fail("{} is unfinished: it has no shard.bin; run that shard again", display_path(folder));
  const Spool spool(File::open(path));
  if (spool.size() != size_ || ending_at_ >= size_)
    fail("{} is unfinished or damaged: shard.bin has the wrong size; run that shard again", display_path(folder));
  try {
    std::string block;
    spool.read(position_, block);
    value = wire::decode<Value>(block);
  } catch (const Error& error) {
    fail("{}: {}; run that shard again", display_path(path), error.what());
  }
}

Sample* Reader::front() {
  while (taken_ == batch_.size() && position_ < size_) {
    batch_.clear();
    taken_ = 0;
    position_ < ending_at_ ? read_block(batch_) : read_block(ending);
  }
  return taken_ < batch_.size() ? &batch_[taken_] : nullptr;
}

}  // namespace datavet::shard
