#pragma once

#include <optional>
#include <string>

#include "image/facts.hpp"
#include "image/scan/tiff_directory.hpp"

// Orientation as Pillow finds it, and the EXIF data on which its `getexif` and `exif_transpose` raise.
namespace datavet::image {

class Exif {
 public:
  /// `block` may be empty, and must outlive this.
  explicit Exif(Bytes block);

  /// False if `getexif` raises.
  bool readable() const { return readable_; }
  const TiffDirectory& root() const { return root_; }

  /// After turning a picture, `exif_transpose` writes the fields back with the types that it expects of them. This
  /// names the first field that cannot be written so, or is empty.
  std::string rewrite_fault() const;

 private:
  bool readable_ = true;
  TiffStructure structure_;
  TiffDirectory root_;
};

/// From 1 to 8: that of `directory` if it has the field, or else that of `xmp`.
std::uint8_t find_orientation(const TiffDirectory& directory, std::string_view xmp);

/// Sets `orientation` and `metadata_fault`.
void record_metadata(const Exif& exif, std::string_view xmp, Facts& facts);

inline constexpr std::uint16_t orientation_tag = 274;

}  // namespace datavet::image
