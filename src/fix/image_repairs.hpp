#pragma once

#include <map>

#include "fix/plan.hpp"
#include "image/rewrite.hpp"
#include "model/image_ref.hpp"

namespace datavet::fix {

/// The images that are to be rewritten.
class ImageRepairs {
 public:
  struct Repair {
    ImageRef ref;
    std::uint64_t pixels = 0;
    image::Rewrite wanted;
  };

  /// Notes what a finding's remedy asks for, if it is about an image's bytes.
  void add(const Sample& sample, const Finding& finding, const Check& check);

  /// Writes the new files under `folder`, and the new members of tables where the layout's writer looks for them. An
  /// image that cannot be rewritten is left for the final check to name.
  void rewrite(const Check& check, const std::string& folder, ChangeLog& log) const;

 private:
  std::vector<Repair> repairs_;  ///< In input order, so that a table is read from start to end.
  std::map<std::string, std::size_t> position_of_;
};

}  // namespace datavet::fix
