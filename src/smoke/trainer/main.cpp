#include <array>
#include <cstdio>

#include "smoke/trace/describe.hpp"
#include "smoke/trace/recording.hpp"
#include "smoke/trainer/trainer.hpp"
#include "util/fail.hpp"
#include "util/machine.hpp"
#include "util/text.hpp"
#include "util/wire.hpp"

namespace datavet::smoke {
namespace {

[[noreturn]] void serve() {
  worker::Channel channel = worker::attach();
  const auto say = [&](std::string_view message) {
    channel.send(message);
    worker::ring_bell();
  };
  say(greeting);
  Ready ready;
  const auto setup = wire::decode<Setup>(channel.wait());
  const Trainer train = make_trainer(setup, ready);
  const std::uint64_t idle_memory = resident_bytes(0);
  say(wire::encode(ready));
  for (;;) {
    const auto step = wire::decode<Step>(channel.wait());
    std::vector<Item> batch;
    while (batch.size() < step.items) batch.push_back(wire::decode<Item>(channel.wait()));
    Outcome outcome = train(batch, step.detect_anomalies);
    // datavet also polls this process's memory, but it may miss a short peak.
    if (ready.device == "cpu" && setup.memory > 0 && outcome.peak_memory > idle_memory + setup.memory)
      outcome = {Outcome::Status::out_of_memory, "the step exceeds the memory limit"};
    say(wire::encode(outcome));
  }
}

int replay_and_print(const std::string& file, const std::string& device) {
  constexpr std::array causes{"data", "data", "device", "memory", "transient"};
  const Trace trace = replay(file, own_executable(), device);
  for (const Fault& fault : trace.faults) {
    fmt::print("{}: {}: {}\n", causes.at(static_cast<std::size_t>(fault.cause)), printable(fault.name),
               printable(fault.what));
  }
  if (trace.fitting_batch > 0) fmt::print("memory: a batch of {} fits\n", trace.fitting_batch);
  fmt::print("{}\n{} passed, with a peak of {}.\n", describe_device(trace.ready), counted(trace.passed, "sample"),
             byte_size(trace.peak_memory));
  return trace.faults.empty() && trace.fitting_batch == 0 ? 0 : 1;
}

}  // namespace
}  // namespace datavet::smoke

int main(int count, char** words) {
  try {
    if (count == 1) datavet::smoke::serve();
    if (count == 3 || count == 4) {
      if (std::string_view(words[1]) == "--replay")
        return datavet::smoke::replay_and_print(words[2], count == 4 ? words[3] : "auto");
    }
    std::fputs("Usage: datavet-trainer --replay FILE [auto|cpu|cuda[:N]]\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "datavet-trainer: %s\n", error.what());
  }
  return 2;
}
