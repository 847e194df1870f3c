#include "training/semantic/embed.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include "base/fail.hpp"
#include "base/path.hpp"
#include "base/spool.hpp"
#include "base/wire.hpp"
#include "model/dataset.hpp"
#include "pipeline/image_tools.hpp"
#include "pipeline/parallel.hpp"
#include "training/pytorch/helpers.hpp"
#include "training/semantic/embedder_process.hpp"

namespace datavet::semantic {
namespace {

/// The first block of a file of embeddings. Each further block is a list of pairs of a key and a vector.
constexpr std::string_view file_header = "datavet embeddings, format 1";
constexpr std::size_t block_items = 4096;
constexpr std::size_t image_bytes = std::size_t{3} * image_side * image_side;

struct Saved {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  std::string vector;

  auto members() { return std::tie(low, high, vector); }
};

/// It holds nothing about labels. Change its first word whenever the images are prepared in another way.
Digest key_of(const Model& model, const Item& item) {
  return digest_of("embedding-2" + wire::encode(model.identity) + wire::encode(item.content) + wire::encode(item.crop));
}

void take_saved(const Model& model, const Items& items, const std::vector<std::string>& files, Vectors& vectors) {
  if (files.empty()) return;
  std::vector<std::pair<Digest, std::size_t>> keys;
  keys.reserve(items.all.size());
  for (const Item& item : items.all) keys.emplace_back(key_of(model, item), keys.size());
  std::ranges::sort(keys);
  for (const std::string& path : files) {
    const Spool file(File::open(path));
    std::uint64_t position = 0;
    std::string block;
    if (!file.read(position, block) || block != file_header)
      fail("{} is damaged, or from a newer datavet", display_path(path));
    while (file.read(position, block)) {
      for (const Saved& saved : wire::decode<std::vector<Saved>>(block)) {
        const auto same = std::ranges::equal_range(keys, Digest{saved.low, saved.high}, {},
                                                   [](const auto& key) { return key.first; });
        for (const auto& [key, item] : same) vectors.set(item, saved.vector);
      }
    }
  }
}

/// Returns the items that are still missing.
std::vector<std::size_t> take_cached(const Model& model, const Items& items, cache::Cache& cache, Vectors& vectors) {
  std::vector<std::size_t> missing;
  for (std::size_t first = 0; first < items.all.size(); first += block_items) {
    std::vector<std::size_t> asked;
    std::vector<Digest> keys;
    for (std::size_t item = first; item < std::min(first + block_items, items.all.size()); ++item) {
      if (vectors.has(item)) continue;
      asked.push_back(item);
      keys.push_back(key_of(model, items.all[item]));
    }
    const auto cached = cache.get(keys);
    for (std::size_t i = 0; i < asked.size(); ++i) {
      if (const auto& hit = cached[i]) {
        vectors.set(asked[i], *hit);
      } else {
        missing.push_back(asked[i]);
      }
    }
  }
  return missing;
}

/// Decodes the next images while the model works on the last ones.
class Feeder {
 public:
  Feeder(const Model& model, const Items& items, const LayoutCheck& check, ImageTools& tools, Embeddings& result)
      : model_(model),
        items_(items),
        check_(check),
        tools_(tools),
        result_(result),
        embedder_(pytorch::find_helper(pytorch::Helper::embedder, check.settings.python), setup()) {
    result.ready = embedder_.ready();
  }

  /// A message has room for about 750 images.
  [[nodiscard]] std::size_t batch_size() const {
    constexpr std::size_t on_a_card = 256;
    return result_.ready.device == "cpu" ? std::min<std::size_t>(8 * images_at_once * check_.settings.jobs, 512)
                                         : on_a_card;
  }

  /// `missing` holds the items of these images, in order.
  void add(std::vector<SampleImage>& images, std::span<const std::size_t> missing) {
    for (; !missing.empty(); missing = missing.subspan(std::min(missing.size(), batch_size()))) {
      std::vector<std::size_t> decoded;
      const std::string pixels = decode(images, missing.first(std::min(missing.size(), batch_size())), decoded);
      finish();
      running_ = std::move(decoded);
      if (!running_.empty()) embedder_.start(pixels);
    }
  }

  void finish() {
    if (running_.empty()) return;
    const std::vector<float> embeddings = embedder_.finish();
    if (embeddings.size() != running_.size() * model_.dimensions)
      fail("the weights of {} do not have its hidden_size", model_.name);
    for (std::size_t i = 0; i < running_.size(); ++i) {
      const std::string vector = quantise(std::span(embeddings).subspan(i * model_.dimensions, model_.dimensions));
      result_.vectors.set(running_[i], vector);
      if (!result_.vectors.has(running_[i]))
        fail("--semantic: {} gives NaN or only zeros on {}", model_.name, result_.ready.device);
      tools_.cache.put(key_of(model_, items_.all[running_[i]]), vector);
    }
    result_.computed += running_.size();
    running_.clear();
  }

 private:
  [[nodiscard]] Setup setup() const {
    Setup setup = model_.setup;
    setup.device = check_.settings.smoke.device;
    setup.threads = check_.settings.jobs;
    return setup;
  }

  std::string decode(const std::vector<SampleImage>& images, std::span<const std::size_t> wanted,
                     std::vector<std::size_t>& decoded) {
    // The crops of an image share one decoding. The whole image has its own, at a reduced size.
    std::vector<std::vector<std::size_t>> jobs;
    for (const std::size_t at : wanted) {
      const Item* last = jobs.empty() ? nullptr : &items_.all[jobs.back().back()];
      if (last == nullptr || last->is_whole() || last->sample != items_.all[at].sample) jobs.emplace_back();
      jobs.back().push_back(at);
    }
    std::vector<std::string> rendered(jobs.size());
    for_each_in_parallel(jobs.size(), check_.settings.jobs, [&](std::size_t job) {
      image::Render render{image::Render::Kind::crops, image_side};
      for (const std::size_t at : jobs[job])
        render.boxes.insert(render.boxes.end(), items_.all[at].crop.begin(), items_.all[at].crop.end());
      const Item& first = items_.all[jobs[job].front()];
      ImageFile file = std::ranges::lower_bound(images, first.sample, {}, &SampleImage::sample)->file;
      rendered[job] = render_image(tools_.workers, *check_.tree, file, render, pixel_limit(check_.dataset.profile));
      // The file may have changed since it was checked.
      if (file.content != first.content) rendered[job].clear();
    });
    std::string pixels;
    for (std::size_t job = 0; job < jobs.size(); ++job) {
      if (rendered[job].size() != jobs[job].size() * image_bytes) continue;
      pixels += rendered[job];
      decoded.insert(decoded.end(), jobs[job].begin(), jobs[job].end());
    }
    return pixels;
  }

  const Model& model_;
  const Items& items_;
  const LayoutCheck& check_;
  ImageTools& tools_;
  Embeddings& result_;
  EmbedderProcess embedder_;
  std::vector<std::size_t> running_;  ///< The items that the model is working on.
};

}  // namespace

Embeddings embed(const Model& model, const Items& items, const SampleImages& images,
                 const std::vector<std::string>& saved, ImageTools& tools, const Progress& progress) {
  Embeddings result{Vectors(items.all.size(), model.dimensions)};
  take_saved(model, items, saved, result.vectors);
  const std::vector<std::size_t> missing = take_cached(model, items, tools.cache, result.vectors);
  if (missing.empty()) return result;

  std::vector<bool> wanted(images.samples.size());
  for (const std::size_t item : missing) wanted[items.all[item].sample] = true;
  progress("Embedding", 0, 0);
  Feeder feeder(model, items, images.check, tools, result);
  auto next = missing.begin();
  images.read(wanted, feeder.batch_size(), [&](std::vector<SampleImage>& batch) {
    const auto end = std::find_if(next, missing.end(),
                                  [&](std::size_t item) { return items.all[item].sample > batch.back().sample; });
    feeder.add(batch, {next, end});
    next = end;
    progress("Embedding", result.computed, static_cast<double>(result.computed) / static_cast<double>(missing.size()));
  });
  feeder.finish();
  tools.cache.flush();
  return result;
}

void save_embeddings(const Model& model, const Items& items, const Vectors& vectors, const std::string& path) {
  Spool file(File::create(path));
  file.append(file_header);
  std::vector<Saved> block;
  for (std::size_t item = 0; item < items.all.size(); ++item) {
    const Digest key = key_of(model, items.all[item]);
    if (vectors.has(item)) block.push_back({key.low, key.high, std::string(vectors.quantised(item))});
    if (block.size() < block_items && item + 1 < items.all.size()) continue;
    file.append(wire::encode(block));
    block.clear();
  }
  file.close();
}

}  // namespace datavet::semantic
