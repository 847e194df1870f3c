#include "worker/serve.hpp"

#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <memory>
#include <thread>

#include "util/fail.hpp"
#include "util/wire.hpp"
#include "worker/loaded_code.hpp"

namespace datavet::worker {
namespace {

image::Facts probe_mapped(const Job& job, int descriptor, Probe probe) {
  const std::size_t size = job.offset + job.size;
  void* mapped = mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor, 0);
  if (mapped == MAP_FAILED) fail_errno("map", "the bytes that it was given");
  const std::shared_ptr<void> unmap(mapped, [size](void* start) { munmap(start, size); });
  return probe({static_cast<const std::uint8_t*>(mapped) + job.offset, job.size}, job.request);
}

Reply answer(const Job& job, int descriptor, Probe probe, std::vector<std::uint8_t>& buffer) {
  constexpr std::size_t largest_copy = 8 << 20;
  try {
    // Copying is quicker than mapping, but a large file should not be in memory twice.
    if (job.size > largest_copy) return {.facts = probe_mapped(job, descriptor, probe)};
    if (buffer.size() < job.size) buffer.resize(job.size);
    if (read_range(descriptor, job.offset, reinterpret_cast<char*>(buffer.data()), job.size) != job.size) {
      fail_errno("read", "the bytes that it was given");
    }
    return {.facts = probe({buffer.data(), job.size}, job.request)};
  } catch (const std::bad_alloc&) {
    return {Reply::Status::no_memory, "the machine has no more memory to give; lower --max-memory or --jobs"};
  } catch (const Error& error) {
    return {Reply::Status::machine_fault, error.what()};
  }
}

}  // namespace

Channel attach() {
  struct stat status {};
  if (fstat(channel_descriptor, &status) != 0 || !S_ISSOCK(status.st_mode)) {
    std::fputs("This program is a part of datavet, which starts it when it is needed.\n", stderr);
    _exit(2);
  }
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  // PR_SET_PDEATHSIG would fire when the thread that started us ends, which is not when datavet does.
  std::thread([] {
    pollfd watched{.fd = channel_descriptor, .events = POLLRDHUP};
    while (poll(&watched, 1, -1) <= 0) continue;
    _exit(0);
  }).detach();
  return Channel(Descriptor(channel_descriptor));
}

int serve(Probe probe, void (*load_all)()) {
  Channel channel = attach();
  channel.send(greeting);
  std::vector<std::uint8_t> buffer;
  while (channel.receive()) {
    const auto message = channel.take();
    if (!message) continue;
    if (message->empty()) {
      try {
        load_all();
      } catch (const Error&) {
        errno = 0;  // The first image that needs what is missing reports it.
      }
      channel.send(wire::encode(describe_loaded_code()));
      continue;
    }
    const Descriptor bytes = channel.take_descriptor();
    for (const Job& job : wire::decode<std::vector<Job>>(*message)) {
      channel.send(wire::encode(answer(job, bytes.get(), probe, buffer)));
    }
  }
  return 0;
}

}  // namespace datavet::worker
