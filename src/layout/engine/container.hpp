#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "layout/engine/writer.hpp"
#include "layout/layout.hpp"
#include "layout/reading.hpp"
#include "model/sample.hpp"
#include "model/settings/settings.hpp"

// The engine of containers: tar, Parquet and Arrow files, which hold their images. Each is read as one or more parts,
// and only a fix writes one again.

namespace datavet {

class ContainerLayout : public Layout {
 public:
  ContainerLayout(Reading reading, const Settings& settings);
  [[nodiscard]] Parts parts(Share share) const final;

  /// The paths of the containers that have samples. `Origin::part` is a position in this list.
  std::vector<std::string> containers;

 protected:
  [[nodiscard]] virtual Parts parts_of(std::uint32_t container) const = 0;
  /// All that the container's samples and findings depend on besides its path and its bytes, in any form. That includes
  /// what was inferred from other files, and the settings that `complete` uses.
  [[nodiscard]] virtual std::string reading_of(std::uint32_t container) const = 0;
};

/// The roles of columns, as a part of `reading_of`.
std::string bytes_of(const Schema& schema);

/// A copy of the images would be as large as the dataset, so clean/ has a list of the kept samples of each container.
class KeptKeys : public Writer {
 public:
  using KeyOf = std::string (*)(const Origin&);

  KeptKeys(const ContainerLayout& layout, const WriteRequest& request, std::string_view extension, KeyOf key_of)
      : Writer(request),
        samples_in_(layout.containers.size()),
        layout_(layout),
        extension_(extension),
        key_of_(key_of) {}
  void add(const Sample& sample, const Verdict& verdict) override;
  void finish() override;

 protected:
  std::vector<std::uint64_t> samples_in_;  ///< For each container, the kept ones and the others.

 private:
  BufferedFile& list();
  void finish_list();

  const ContainerLayout& layout_;
  std::string_view extension_;
  KeyOf key_of_;
  std::size_t part_ = 0;
  std::optional<BufferedFile> list_;
};

}  // namespace datavet
