#pragma once

#include "source/source.hpp"

namespace datavet {

/// Passes all but `list` on to another source.
class ForwardingSource : public Source {
 public:
  explicit ForwardingSource(std::shared_ptr<const Source> inner) : inner_(std::move(inner)) {}

  [[nodiscard]] Status stat(const std::string& path) const override { return inner_->stat(path); }
  [[nodiscard]] std::unique_ptr<InputFile> open(const std::string& path) const override { return inner_->open(path); }
  [[nodiscard]] bool is_file(const std::string& path) const override { return inner_->is_file(path); }
  [[nodiscard]] bool is_folder(const std::string& path) const override { return inner_->is_folder(path); }
  [[nodiscard]] WholeRead read_whole(const std::string& path, const FileIdentity& expected, char* into) const override {
    return inner_->read_whole(path, expected, into);
  }
  [[nodiscard]] bool may_read(const std::string& path) const override { return inner_->may_read(path); }
  [[nodiscard]] bool vouches_for_content(const FileIdentity& identity, const std::string& path) const override {
    return inner_->vouches_for_content(identity, path);
  }
  void require_unchanged() const override { inner_->require_unchanged(); }
  [[nodiscard]] std::optional<std::string> read_link(const std::string& path) const override {
    return inner_->read_link(path);
  }
  [[nodiscard]] std::string real_path(std::string_view path) const override { return inner_->real_path(path); }
  [[nodiscard]] std::optional<FolderId> folder_id(const std::string& path) const override {
    return inner_->folder_id(path);
  }

 protected:
  std::shared_ptr<const Source> inner_;
};

}  // namespace datavet
