#include <malloc.h>

#include <cstdio>

#include "semantic/embedder/dinov2.hpp"
#include "util/wire.hpp"
#include "worker/channel.hpp"

int main() {
  using namespace datavet;
  // By default each tensor's memory would go back to the kernel, and be faulted in again for the next.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  try {
    worker::Channel channel = worker::attach();
    channel.say(semantic::greeting);
    semantic::Ready ready;
    const semantic::Network embed = semantic::load_network(wire::decode<semantic::Setup>(channel.wait()), ready);
    channel.say(wire::encode(ready));
    for (;;) channel.say(wire::encode(embed(channel.wait())));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "datavet-embedder: %s\n", error.what());
    return 2;
  }
}
