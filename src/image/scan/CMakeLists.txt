# Sniffing, headers, stream scans and EXIF: all that needs no image codec.
find_package(ZLIB REQUIRED)
pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET libdeflate)

datavet_library(image_scan
  SOURCES
    bmp.cpp cursor.cpp exif.cpp fault.cpp gif.cpp jpeg.cpp jpeg2000.cpp jpeg_data.cpp jpeg_flatten.cpp jpeg_frame.cpp
    jpeg_huffman.cpp jpeg_walk.cpp png.cpp png_rows.cpp png_text.cpp pnm.cpp sniff.cpp strip.cpp tiff.cpp tiff_directory.cpp
    webp.cpp
  USES datavet_image_facts
  PRIVATE fmt::fmt PkgConfig::libdeflate ZLIB::ZLIB)
