find_package(JPEG REQUIRED)
find_package(ZLIB REQUIRED)

datavet_test(image
  SOURCES
    exif_test.cpp formats_test.cpp jpeg_test.cpp jpeg_walk_test.cpp look_test.cpp measure_test.cpp
    memory_test.cpp png_test.cpp reference_walk.cpp samples.cpp sniff_test.cpp
  USES datavet_image datavet_image_decode datavet_image_scan JPEG::JPEG ZLIB::ZLIB)
