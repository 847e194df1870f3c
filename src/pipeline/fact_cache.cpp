#include <linux/capability.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/machine.hpp"
#include "base/path.hpp"
#include "base/wire.hpp"
#include "pipeline/image_tools.hpp"

namespace datavet {
namespace {

/// Each field has its length in front, so no two lists of fields give the same bytes.
template <class... Fields>
Digest key_of(char tag, const Fields&... fields) {
  thread_local std::string bytes;
  bytes.assign(1, tag);
  (wire::put(bytes, fields), ...);
  return digest_of(bytes);
}

/// A hash of the files' identities. Returns nothing if one of the files could change without its identity changing.
std::optional<Digest> state_of(const std::vector<std::string>& files) {
  std::vector<FileIdentity> identities;
  for (const std::string& file : files) {
    const auto identity = identify(file);
    if (!identity || !vouches_for_content(*identity, file)) return std::nullopt;
    identities.push_back(*identity);
  }
  return key_of('s', identities);
}

/// A file's identity changes with its permissions. So if the same user has read it before, they may read it now.
std::uint64_t user() {
  static const std::uint64_t hash = [] {
    std::vector<gid_t> ids(std::max(getgroups(0, nullptr), 0));
    ids.resize(std::max(getgroups(static_cast<int>(ids.size()), ids.data()), 0));
    // Capabilities, too, let a process read a file that its mode forbids.
    __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
    std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> capabilities{};
    syscall(SYS_capget, &header, capabilities.data());
    ids.insert(ids.end(), {getegid(), geteuid(), capabilities.front().effective});
    return hash64(wire::encode(ids));
  }();
  return hash;
}

struct KnownCode {
  worker::LoadedCode code;
  Digest state;

  auto members() { return std::tie(code, state); }
};

/// Starting a worker to ask for its version takes longer than a fully cached run. So the answer is cached until one of
/// the worker's files changes, or the way that its libraries are found does.
Digest version_of_workers(cache::Cache& cache, worker::Pool& workers) {
  const Digest key = key_of('w', std::string(worker::greeting), workers.program(), environment("LD_LIBRARY_PATH"),
                            environment("LD_PRELOAD"), identify(workers.program()).value_or(FileIdentity{}),
                            identify("/etc/ld.so.cache").value_or(FileIdentity{}));
  if (const auto stored = cache.get({&key, 1}).front()) {
    const auto known = wire::decode<KnownCode>(*stored);
    if (state_of(known.code.files) == known.state) return known.code.version;
  }
  const worker::LoadedCode code = workers.loaded_code();
  if (const auto state = state_of(code.files)) cache.put(key, wire::encode(KnownCode{code, *state}));
  return code.version;
}

}  // namespace

const Digest& FactKeys::version() {
  if (has_version_) return version_;
  const std::lock_guard lock(mutex_);
  if (!has_version_ && cache_.is_lasting()) {
    version_ = key_of('v', version_of_workers(cache_, workers_), environment("OPENCV_IO_MAX_IMAGE_WIDTH"),
                      environment("OPENCV_IO_MAX_IMAGE_HEIGHT"));
  }
  has_version_ = true;
  return version_;
}

Digest FactKeys::by_content(const Digest& content, image::Request request) {
  Digest key = key_of('c', version(), content, request);
  // These keys come in no order. Apart from the others, the small entries that most of them have fill few pages.
  key.low |= std::uint64_t{1} << 63;
  return key;
}

Digest FactKeys::by_identity(const std::string& path, const FileIdentity& identity, image::Request request) {
  Digest key = key_of('i', version(), user(), path, identity, request);
  // Files are checked in the order of their names. So the keys of a folder lie together, and within it those of names
  // that differ only at the end, such as in "42.jpg".
  constexpr std::size_t ending = 6;
  const std::uint64_t of_folder = hash64(parent_of(path)) >> 41;
  const std::uint64_t of_name =
      hash64(std::string_view(path).substr(0, path.size() - std::min(path.size(), ending))) >> 48;
  key.low = of_folder << 40 | of_name << 24 | (key.low & 0xffffff);
  return key;
}

Digest FactKeys::for_rendering(const Digest& content, const image::Render& render) {
  return key_of('r', version(), content, render);
}

std::string pack_facts(const ImageFile& image) {
  std::string packed;
  wire::put(packed, image.content);
  wire::put(packed, image.facts);
  return packed;
}

std::string pack_reference(const Digest& key) { return {reinterpret_cast<const char*>(&key), sizeof key}; }

std::vector<std::optional<std::string>> facts_by_content(cache::Cache& cache, std::span<const Digest> keys) {
  auto values = cache.get(keys);
  std::vector<std::size_t> referring;
  std::vector<Digest> referred;
  for (std::size_t i = 0; i < values.size(); ++i) {
    // Facts are always longer than that.
    const auto& value = values[i];
    if (!value || value->size() != sizeof(Digest)) continue;
    referring.push_back(i);
    value->copy(reinterpret_cast<char*>(&referred.emplace_back()), sizeof(Digest));
  }
  auto facts = cache.get(referred);
  for (std::size_t i = 0; i < referring.size(); ++i) values[referring[i]] = std::move(facts[i]);
  return values;
}

void unpack_facts(std::string_view packed, ImageFile& image) {
  wire::get(packed, image.content);
  wire::get(packed, image.facts);
}

}  // namespace datavet
