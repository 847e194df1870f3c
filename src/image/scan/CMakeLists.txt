# Sniffing, headers, stream scans and EXIF: all that needs no image codec.
find_package(ZLIB REQUIRED)
pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET libdeflate)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
datavet_library(image_scan
  SOURCES ${sources}
  USES datavet_image_facts
  PRIVATE fmt::fmt PkgConfig::libdeflate ZLIB::ZLIB)
