#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "base/json_text.hpp"
#include "base/spool.hpp"
#include "base/wire.hpp"
#include "commands/fix/journal.hpp"
#include "fuzz/target.hpp"
#include "image/probe.hpp"
#include "model/settings/decision_file.hpp"
#include "pipeline/ci/baseline.hpp"
#include "pipeline/shard/listing.hpp"
#include "pipeline/shard/reader.hpp"
#include "pipeline/worker/channel.hpp"
#include "pipeline/worker/protocol.hpp"
#include "support/scratch.hpp"
#include "training/semantic/model_files.hpp"

// What datavet writes for itself: messages to and from workers, journals, baselines, shard results, listings and
// decisions. The weights of a model are stored in much the same way.
namespace datavet::test {
namespace {

template <class Message>
void decode(const std::string& bytes) {
  const std::string again = wire::encode(wire::decode<Message>(bytes));
  require(wire::encode(wire::decode<Message>(again)) == again, "a message survives being sent on");
}

std::pair<Descriptor, Descriptor> socket_pair() {
  std::array<int, 2> ends{};
  require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0, "there are descriptors to spare");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

void receive(std::string_view input) {
  auto [ours, theirs] = socket_pair();
  send(theirs.get(), input.data(), input.size(), MSG_DONTWAIT);
  shutdown(theirs.get(), SHUT_WR);
  worker::Channel channel(std::move(ours));
  decode<std::vector<worker::Job>>(channel.wait());
  decode<worker::Reply>(channel.wait());
  decode<worker::LoadedCode>(channel.wait());
}

std::vector<std::string> conversation() {
  const std::string file = project_file("testdata/demo/images/01.jpg");
  const image::Facts facts = image::probe({reinterpret_cast<const std::uint8_t*>(file.data()), file.size()}, {});
  auto [ours, theirs] = socket_pair();
  worker::Channel channel(std::move(theirs));
  channel.send(wire::encode(std::vector<worker::Job>(2, {.size = file.size()})));
  channel.send(wire::encode(worker::Reply{.facts = facts}));
  channel.send(wire::encode(worker::LoadedCode{.files = {"a", "b"}}));
  std::string bytes(4096, '\0');
  bytes.resize(recv(ours.get(), bytes.data(), bytes.size(), 0));
  return {bytes};
}

const Scratch& scratch() {
  static const Scratch folder;
  return folder;
}

void read_journal_or_baseline(std::string_view input) {
  if (contains(input, "baseline")) {
    scratch().write("baseline", input);
    ci::Baseline(scratch().path("baseline"), false).finish(true);
    return;
  }
  const std::string again = fix::render_journal(fix::parse_journal(input, "journal"));
  require(fix::render_journal(fix::parse_journal(again, "journal")) == again,
          "a journal can be written and read again");
}

std::vector<std::string> journals() {
  using Action = fix::Step::Action;
  return {
      project_file("testdata/stored/baseline-1"),
      fix::render_journal(
          {"../set", {{Action::remove, "a/b%\xff.jpg"}, {Action::replace, "c", "12"}, {Action::create_folder, "d"}}})};
}

constexpr std::string_view block_end = "<end>";

/// The input's blocks are given right checksums, and then one byte of the file may be changed.
void read_shard(std::string_view input) {
  unlink(scratch().path("shard.bin").c_str());
  Spool spool(File::create(scratch().path("shard.bin")));
  std::uint64_t last = 0;
  for (std::size_t end = 0; (end = input.find(block_end)) != std::string::npos;
       input.remove_prefix(end + block_end.size()))
    last = spool.append(input.substr(0, end));
  spool.close();
  std::string bytes = scratch().read("shard.bin");
  if (input.size() == 2 && bytes.size() > 255)
    scratch().write("shard.bin", bytes.replace(input[0] & 0xff, 1, 1, input[1]));
  const std::string json =
      JsonObject().value("format_version", 1).value("bytes", spool.size()).value("ending_at", last).json();
  scratch().write("shard.json", input.size() > 2 ? input : json);
  for (shard::Reader reader(scratch().path()); reader.front() != nullptr;) reader.pop();
}

std::vector<std::string> shard_blocks() {
  const Spool spool(File::open(SOURCE_DIR "/testdata/stored/shards-1/shard-0/shard.bin"));
  std::string blocks;
  std::string block;
  for (std::uint64_t position = 0; spool.read(position, block);) (blocks += block) += block_end;
  return {blocks, blocks + project_file("testdata/stored/shards-1/shard-0/shard.json")};
}

/// The input is the names in the dataset's folder, behind a right header and right checksums.
void read_listing(std::string_view input) {
  const std::string file = scratch().path("listing");
  unlink(file.c_str());
  Spool spool(File::create(file));
  for (const std::string& block : {std::string("datavet listing, format 1"), scratch().path(), scratch().path()})
    spool.append(block);
  spool.append(input);
  spool.close();
  // An input of odd length also stands for the whole file.
  if (input.size() % 2 == 1) scratch().write("listing", input);
  const auto follows_no_link = [](std::string_view /*name*/) { return false; };
  const int error = shard::listed_source(scratch().path(), file)
                        ->list(scratch().path(), follows_no_link, [&](const Source::Entry& entry) {
                          require(entry.name.size() < input.size(), "a name is part of its block");
                        });
  require(error == 0, "a folder that is in the listing can be listed");
}

std::vector<std::string> listings() {
  std::string names;
  for (const std::string name : {"cat", "p.png"}) {
    wire::put(names, name);
    wire::put(names, name == "cat");
    wire::put(names, false);
  }
  return {names};
}

/// The input is the header of a safetensors file, or with an odd length all of the file.
void read_weights(std::string_view input) {
  const std::uint64_t size = input.size();
  const std::string length(reinterpret_cast<const char*>(&size), sizeof size);
  const std::string file = size % 2 == 1 ? std::string(input) : length + std::string(input) + std::string(64, '\0');
  scratch().write("model/config.json", R"({"model_type": "dinov2", "hidden_size": 4, "num_attention_heads": 2})");
  scratch().write("model/model.safetensors", file);
  for (const semantic::Weight& weight : semantic::open_model(scratch().path("model")).setup.weights) {
    double bytes = weight.type == "F32" ? 4 : 2;
    for (const std::int64_t side : weight.shape) bytes *= static_cast<double>(side);
    require(static_cast<double>(weight.offset) + bytes <= static_cast<double>(file.size()), "a weight is in its file");
  }
}

std::vector<std::string> weight_headers() {
  const std::string header = R"({"__metadata__": {"format": "pt"},
      "dinov2.a": {"dtype": "F32", "shape": [2, 4], "data_offsets": [0, 32]},
      "b": {"dtype": "BF16", "shape": [16], "data_offsets": [32, 64]}})";
  return {header, header + " "};
}

void read_decisions(std::string_view input) {
  scratch().write("decisions.json", input);
  read_decision_file(std::make_unique<File>(File::open(scratch().path("decisions.json"))));
}

std::vector<std::string> decisions() {
  return {R"({"format_version": 1, "decisions": [{"action": "drop", "path": "p1.png"},
              {"action": "relabel", "path": "a/b.png", "label": "cat"}]})"};
}

}  // namespace

std::vector<FuzzTarget> stored_targets() {
  return {{"protocol", receive, conversation},           {"journal", read_journal_or_baseline, journals},
          {"shard", read_shard, shard_blocks},           {"listing", read_listing, listings},
          {"safetensors", read_weights, weight_headers}, {"decisions", read_decisions, decisions}};
}

}  // namespace datavet::test
