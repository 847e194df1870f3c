#pragma once

#include <set>
#include <vector>

#include "layout/tar/tar_reader.hpp"

namespace datavet::tar {

/// The most that one member may unpack to.
inline constexpr std::uint64_t max_member_bytes = std::uint64_t{1} << 30;

/// WebDataset's reading of a member's name: the key goes up to the first dot of its last part.
struct Name {
  std::string key;
  std::string field;  ///< In lower case.
};

/// Nothing for a member that WebDataset passes over.
std::optional<Name> name_of_member(const Member& member);

struct Field {
  std::string member;
  std::string field;
  std::uint64_t size = 0;
  std::optional<std::string> content;  ///< Only of images and of the fields that are checked.
};

/// Members that follow each other with one key.
struct Group {
  std::string key;
  std::uint64_t number = 0;  ///< Of the first member in the archive, from 1.
  std::vector<Field> fields;
  bool cut = false;

  [[nodiscard]] std::set<std::string> field_names() const;
};

bool is_image_field(std::string_view field);
bool is_label_field(std::string_view field);
bool is_text_field(std::string_view field);

class GroupReader {
 public:
  explicit GroupReader(const std::string& path) : reader_(path) {}

  std::optional<Group> next();
  [[nodiscard]] const TarReader& reader() const { return reader_; }

 private:
  TarReader reader_;
  std::optional<Member> waiting_;
  std::uint64_t members_ = 0;
};

}  // namespace datavet::tar
