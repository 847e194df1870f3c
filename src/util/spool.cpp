#include "util/spool.hpp"

#include "util/hash.hpp"
#include "util/wire.hpp"

namespace datavet {
namespace {

struct BlockHeader {
  std::uint64_t length = 0;
  std::uint64_t checksum = 0;
};

}  // namespace

std::uint64_t Spool::append(std::string_view block) {
  const BlockHeader header{block.size(), hash64(block)};
  file_.write({reinterpret_cast<const char*>(&header), sizeof header});
  file_.write(block);
  return std::exchange(size_, size_ + sizeof header + block.size());
}

bool Spool::read(std::uint64_t& position, std::string& block) const {
  if (position >= size_) return false;
  BlockHeader header;
  position += file_.file().read_at(position, reinterpret_cast<char*>(&header), sizeof header);
  if (position > size_ || header.length > size_ - position) wire::malformed();
  block.resize(header.length);
  if (file_.file().read_at(position, block.data(), block.size()) != block.size() || hash64(block) != header.checksum)
    wire::malformed();
  position += block.size();
  return true;
}

}  // namespace datavet
