#include "pipeline/part_queue.hpp"

namespace datavet {
namespace {

/// Returns whether the part may have more samples.
bool fill_batch(Part& part, std::size_t most_samples, std::vector<Sample>& samples) {
  constexpr std::size_t most_record_bytes = 256 << 10;
  constexpr std::size_t most_image_bytes = 2 << 20;
  std::size_t record_bytes = 0;
  std::size_t image_bytes = 0;
  while (samples.size() < most_samples && record_bytes < most_record_bytes && image_bytes < most_image_bytes) {
    Sample sample;
    if (!part.next(sample)) return false;
    record_bytes += sample.record.size();
    for (const ImageFile& image : sample.images) image_bytes += image.bytes ? image.bytes->size() : 0;
    samples.push_back(std::move(sample));
  }
  return true;
}

}  // namespace

PartQueue::PartQueue(std::vector<Part*> parts, unsigned most_open) : parts_(std::move(parts)), most_open_(most_open) {
  for (const Part* part : parts_) total_weight_ += static_cast<double>(part->weight);
}

Part* PartQueue::take() {
  std::unique_lock lock(mutex_);
  while (!is_stopped_) {
    if (!idle_.empty()) {
      Part* part = idle_.front();
      idle_.pop_front();
      return part;
    }
    if (started_ < parts_.size() && open_ < most_open_) {
      Part* part = parts_[started_];
      ++started_;
      ++open_;
      return part;
    }
    if (open_ == 0) break;
    changed_.wait(lock);
  }
  return nullptr;
}

PartQueue::Read PartQueue::read_batch(std::size_t most_samples, std::vector<Sample>& samples) {
  samples.clear();
  Part* part = take();
  if (part == nullptr) return {};
  const double progress_before = part->progress();
  const bool has_more = fill_batch(*part, most_samples, samples);

  const std::lock_guard lock(mutex_);
  weight_read_ += (part->progress() - progress_before) * static_cast<double>(part->weight);
  if (has_more) {
    idle_.push_back(part);
    changed_.notify_one();
  } else {
    --open_;
    changed_.notify_all();
  }
  return {part, !has_more, samples_read_[part] += samples.size()};
}

void PartQueue::stop() {
  const std::lock_guard lock(mutex_);
  is_stopped_ = true;
  changed_.notify_all();
}

double PartQueue::progress() {
  const std::lock_guard lock(mutex_);
  return weight_read_ / total_weight_;
}

}  // namespace datavet
