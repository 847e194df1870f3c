#include <arrow/filesystem/s3fs.h>

#include <stdexcept>

#include <atomic>
#include "source/s3/client.hpp"

namespace datavet::s3 {
namespace {

namespace fs = arrow::fs;

void require(const arrow::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message());
}

template <class Value>
Value value_of(arrow::Result<Value> result) {
  require(result.status());
  return std::move(result).ValueUnsafe();
}

Object object_of(const fs::FileInfo& info) {
  if (!info.IsFile()) return {.path = info.path(), .is_folder = true};
  return {.path = info.path(),
          .size = static_cast<std::uint64_t>(info.size()),
          .modified = info.mtime().time_since_epoch().count()};
}

class Backoff final : public fs::S3RetryStrategy {
 public:
  Backoff(int attempts, const std::atomic<bool>& is_stopped) : attempts_(attempts), is_stopped_(is_stopped) {}

  bool ShouldRetry(const AWSErrorDetail& error, std::int64_t retries) override {
    return error.should_retry && retries + 1 < attempts_ && !is_stopped_;
  }
  std::int64_t CalculateDelayBeforeNextRetry(const AWSErrorDetail& /*error*/, std::int64_t retries) override {
    return std::int64_t{100} << std::min<std::int64_t>(retries, 5);
  }

 private:
  int attempts_;
  const std::atomic<bool>& is_stopped_;
};

/// Keeps the AWS SDK running. A process that exits without shutting it down may crash.
class Sdk {
 public:
  // Its log would show the headers of requests, and so the session token.
  Sdk() { require(fs::InitializeS3({.log_level = fs::S3LogLevel::Off})); }
  Sdk(const Sdk&) = delete;
  Sdk& operator=(const Sdk&) = delete;
  ~Sdk() {
    if (const arrow::Status status = fs::FinalizeS3(); !status.ok()) status.Warn();
  }
};

class ArrowClient final : public Client {
 public:
  ArrowClient(const Connection& connection, const std::atomic<bool>& is_stopped) {
    // Arrow allows as many connections as this pool may have threads. Neither is made until it is needed.
    constexpr int most_connections = 256;
    require(arrow::io::SetIOThreadPoolCapacity(most_connections));
    fs::S3Options options = fs::S3Options::Defaults();
    options.endpoint_override = connection.endpoint;
    options.region = connection.region;
    if (options.region.empty() && connection.endpoint.empty())
      options.region = value_of(fs::ResolveS3BucketRegion(connection.bucket));
    options.tls_ca_file_path = connection.certificates;
    options.connect_timeout = connection.timeout_seconds;
    options.request_timeout = connection.timeout_seconds;
    options.retry_strategy = std::make_shared<Backoff>(connection.attempts, is_stopped);
    files_ = value_of(fs::S3FileSystem::Make(options));
  }

  [[nodiscard]] std::vector<Object> list(const std::string& folder) const override {
    fs::FileSelector selector;
    selector.base_dir = folder;
    selector.recursive = true;
    selector.allow_not_found = true;
    std::vector<Object> objects;
    for (const fs::FileInfo& info : value_of(files_->GetFileInfo(selector))) objects.push_back(object_of(info));
    return objects;
  }

  [[nodiscard]] std::optional<Object> find(const std::string& path) const override {
    const fs::FileInfo info = value_of(files_->GetFileInfo(path));
    if (info.type() == fs::FileType::NotFound) return std::nullopt;
    return object_of(info);
  }

  [[nodiscard]] std::string read(const std::string& path, std::uint64_t offset, std::size_t size) const override {
    // Given a size, Arrow does not ask the server for it.
    fs::FileInfo info(path, fs::FileType::File);
    info.set_size(static_cast<std::int64_t>(offset + size));
    const auto file = value_of(files_->OpenInputFile(info));
    std::string bytes(size, '\0');
    value_of(file->ReadAt(static_cast<std::int64_t>(offset), static_cast<std::int64_t>(size), bytes.data()));
    return bytes;
  }

 private:
  Sdk sdk_;
  std::shared_ptr<fs::S3FileSystem> files_;
};

}  // namespace

extern "C" [[gnu::visibility("default")]] Client* datavet_connect_s3(const Connection& connection,
                                                                     const std::atomic<bool>& is_stopped) {
  return std::make_unique<ArrowClient>(connection, is_stopped).release();
}

}  // namespace datavet::s3
