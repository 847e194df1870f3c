#pragma once

#include <vector>

#include "layout/tar/tar_reader.hpp"
#include "loader/webdataset.hpp"

namespace datavet::tar {

/// The most that one member may unpack to.
inline constexpr std::uint64_t max_member_bytes = std::uint64_t{1} << 30;

/// Returns nothing for a member that is not part of a sample. A link with an image name counts, so that it is reported.
std::optional<webdataset::Name> name_of_member(const Member& member);

struct Field {
  webdataset::Name name;
  webdataset::Content holds = webdataset::Content::other;
  std::uint64_t size = 0;
  std::optional<std::string> content;  ///< Absent if the member's type is not checked, or it is too large or truncated.
};

/// Consecutive members that have the same key.
struct Group {
  std::string key;
  std::uint64_t number = 0;  ///< Of the first member in the archive, from 1.
  std::vector<Field> fields;
  bool cut = false;

  [[nodiscard]] webdataset::Names names() const;
};

class GroupReader {
 public:
  explicit GroupReader(std::unique_ptr<InputFile> file) : reader_(std::move(file)) {}

  std::optional<Group> next();
  [[nodiscard]] const TarReader& reader() const { return reader_; }

  /// The number of files so far that are not part of a sample and are not known to be harmless.
  std::uint64_t strays = 0;
  std::string first_stray;

 private:
  TarReader reader_;
  std::optional<Member> waiting_;
  std::uint64_t members_ = 0;
};

}  // namespace datavet::tar
