#include "util/spool.hpp"

#include "util/wire.hpp"

namespace datavet {

std::uint64_t Spool::append(std::string_view block) {
  const std::uint64_t length = block.size();
  file_.write({reinterpret_cast<const char*>(&length), sizeof length});
  file_.write(block);
  return std::exchange(size_, size_ + sizeof length + length);
}

bool Spool::read(std::uint64_t& position, std::string& block) const {
  if (position >= size_) return false;
  std::uint64_t length = 0;
  position += file_.file().read_at(position, reinterpret_cast<char*>(&length), sizeof length);
  if (length > size_ - position) wire::malformed();
  block.resize(length);
  if (file_.file().read_at(position, block.data(), length) != length) wire::malformed();
  position += length;
  return true;
}

}  // namespace datavet
