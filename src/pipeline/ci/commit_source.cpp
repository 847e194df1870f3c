#include "pipeline/ci/commit_source.hpp"

#include <sys/stat.h>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "base/path.hpp"
#include "layout/listing/file_tree.hpp"
#include "source/folder_source.hpp"

namespace datavet::ci {
namespace {

using Kind = Commit::Earlier::Kind;

/// As in Linux.
constexpr int most_links = 40;

/// A range of another file.
class Excerpted final : public InputFile {
 public:
  Excerpted(std::string name, std::shared_ptr<const InputFile> whole, std::uint64_t offset, std::uint64_t size)
      : name_(std::move(name)), whole_(std::move(whole)), offset_(offset), size_(size) {}

  [[nodiscard]] std::uint64_t size() const override { return size_; }
  std::size_t read_at(std::uint64_t offset, char* into, std::size_t size) const override {
    return offset < size_ ? whole_->read_at(offset_ + offset, into, std::min<std::uint64_t>(size, size_ - offset)) : 0;
  }
  [[nodiscard]] const std::string& name() const override { return name_; }

 private:
  std::string name_;
  std::shared_ptr<const InputFile> whole_;
  std::uint64_t offset_;
  std::uint64_t size_;
};

const Source& now() { return *folder_source(); }

}  // namespace

CommitSource::CommitSource(const Commit& commit, const std::string& folder)
    : store_(std::make_shared<File>(File::temporary(folder))), earlier_(commit.earlier_files(*store_)) {
  for (const auto& [path, earlier] : earlier_) {
    if (earlier.kind != Kind::nothing) changed_in_folder_.emplace(parent_of(path), path);
  }
}

const Commit::Earlier* CommitSource::earlier_at(const std::string& real) const {
  static const Earlier nothing;
  if (const auto found = earlier_.find(real); found != earlier_.end()) return &found->second;
  // git names a new repository in the dataset, and not the files in it.
  for (std::string_view folder = parent_of(real); folder.size() > 1; folder = parent_of(folder)) {
    if (const auto found = earlier_.find(folder); found != earlier_.end())
      return found->second.kind == Kind::folder ? nullptr : &nothing;
  }
  return nullptr;
}

std::optional<std::string> CommitSource::target_of(const std::string& real) const {
  const Earlier* earlier = earlier_at(real);
  if (earlier == nullptr) return now().read_link(real);
  if (earlier->kind != Kind::link) return std::nullopt;
  return store_->bytes_at(earlier->offset, earlier->size);
}

std::string CommitSource::resolve_folder_of(std::string_view path, int& links_left) const {
  const std::string folder(parent_of(path));
  {
    const std::lock_guard lock(mutex_);
    if (const auto known = real_folders_.find(folder); known != real_folders_.end())
      return normalise_path(join_path(known->second, name_of(path)));
  }
  const std::string real = resolve(folder, links_left);
  const std::lock_guard lock(mutex_);
  real_folders_.emplace(folder, real);
  return normalise_path(join_path(real, name_of(path)));
}

std::string CommitSource::resolve(std::string_view path, int& links_left) const {
  if (path.size() <= 1) return "/";
  std::string here = resolve_folder_of(path, links_left);
  const auto target = target_of(here);
  if (!target || links_left == 0) return here;
  --links_left;
  return resolve(join_path(parent_of(here), *target), links_left);
}

std::string CommitSource::real_path(std::string_view path) const {
  int links_left = most_links;
  return resolve(is_absolute(path) ? std::string(path) : join_path(absolute_path("."), path), links_left);
}

std::optional<std::string> CommitSource::read_link(const std::string& path) const {
  int links_left = most_links;
  return target_of(resolve_folder_of(absolute_path(path), links_left));
}

int CommitSource::list(const std::string& folder, NameFilter may_link_to_folder, const EntryCallback& on_entry) const {
  const std::string real = real_path(folder);
  const Earlier* earlier = earlier_at(real);
  if (earlier != nullptr && earlier->kind != Kind::folder) return ENOENT;
  const auto pass_on = [&](Entry entry) {
    if (entry.is_link) entry.is_folder = may_link_to_folder(entry.name) && is_folder(join_path(real, entry.name));
    on_entry(entry);
  };
  if (earlier == nullptr || (now().is_folder(real) && !now().read_link(real))) {
    const int error = now().list(real, may_link_to_folder, [&](const Entry& entry) {
      if (earlier == nullptr || !earlier_.contains(join_path(real, entry.name))) pass_on(entry);
    });
    if (error != 0) return error;
  }
  for (auto [changed, end] = changed_in_folder_.equal_range(real); changed != end; ++changed) {
    const Kind kind = earlier_.find(changed->second)->second.kind;
    pass_on({name_of(changed->second), kind == Kind::folder, kind == Kind::link});
  }
  return 0;
}

Source::Status CommitSource::stat(const std::string& path) const {
  const std::string real = real_path(path);
  const Earlier* earlier = earlier_at(real);
  if (earlier == nullptr) return now().stat(real);
  if (earlier->kind == Kind::folder) return {.identity = {.type = S_IFDIR}};
  if (earlier->kind != Kind::file) return {.error = earlier->kind == Kind::link ? ELOOP : ENOENT};
  const bool is_in_store = earlier->lfs_object.empty();
  return {.identity = {.type = S_IFREG,
                       .size = is_in_store ? earlier->size : now().stat(earlier->lfs_object).identity.size}};
}

std::unique_ptr<InputFile> CommitSource::open(const std::string& path) const {
  const std::string real = real_path(path);
  const Earlier* earlier = earlier_at(real);
  if (earlier != nullptr && earlier->kind != Kind::file) fail("cannot read {}: the commit has no such file", path);
  if (earlier != nullptr && earlier->lfs_object.empty())
    return std::make_unique<Excerpted>(path, store_, earlier->offset, earlier->size);
  // The name of the file may say how it is read, so it stays as it was asked for.
  const std::shared_ptr<const InputFile> whole = now().open(earlier == nullptr ? real : earlier->lfs_object);
  return std::make_unique<Excerpted>(path, whole, 0, whole->size());
}

Source::WholeRead CommitSource::read_whole(const std::string& path, const FileIdentity& expected, char* into) const {
  const std::string real = real_path(path);
  return earlier_at(real) == nullptr ? now().read_whole(real, expected, into)
                                     : Source::read_whole(path, expected, into);
}

bool CommitSource::may_read(const std::string& path) const {
  const std::string real = real_path(path);
  return earlier_at(real) != nullptr || now().may_read(real);
}

bool CommitSource::vouches_for_content(const FileIdentity& identity, const std::string& path) const {
  return identity.changed != 0 && now().vouches_for_content(identity, path);
}

std::optional<Source::FolderId> CommitSource::folder_id(const std::string& path) const {
  if (!is_folder(path)) return std::nullopt;
  const Digest digest = digest_of(real_path(path));
  return FolderId(digest.low, digest.high);
}

bool CommitSource::has_other_data_in(const std::string& folder) const {
  const std::string real = datavet::real_path(folder);
  return std::ranges::any_of(earlier_, [&](const auto& entry) {
    const auto inside = path_within(real, entry.first);
    return inside && entry.second.kind != Kind::folder && !is_hidden(*inside) && extension_of(*inside) != "md";
  });
}

std::vector<std::string> CommitSource::unfetched_in(const std::string& folder) const {
  const std::string real = datavet::real_path(folder);
  std::vector<std::string> names;
  for (const auto& [path, earlier] : earlier_) {
    const auto inside = path_within(real, path);
    if (inside && earlier.is_unfetched && !has_image_name(path)) names.emplace_back(*inside);
  }
  return names;
}

}  // namespace datavet::ci
