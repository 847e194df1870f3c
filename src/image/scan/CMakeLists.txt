# Sniffing, headers, stream scans and EXIF: all that needs no image codec.
find_package(ZLIB REQUIRED)
pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET libdeflate)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
datavet_library(image_scan
  SOURCES ${sources}
  USES datavet_image_facts
  PRIVATE fmt::fmt PkgConfig::libdeflate ZLIB::ZLIB)
# Filling its tables is much of the time for a small JPEG, and GCC vectorises that only at this level.
set_source_files_properties(jpeg_huffman.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
