# The codecs, behind the functions of decode.hpp.
find_package(GIF REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libavif libwebp libwebpdemux)

# Debian ships OpenCVConfig.cmake only with the package that pulls in all of OpenCV.
add_library(datavet_opencv INTERFACE)
find_package(OpenCV QUIET COMPONENTS core imgcodecs imgproc)
if(OpenCV_FOUND)
  target_link_libraries(datavet_opencv INTERFACE ${OpenCV_LIBS})
else()
  find_path(OPENCV_INCLUDE_DIR opencv2/imgcodecs.hpp PATH_SUFFIXES opencv5 opencv4 REQUIRED)
  target_include_directories(datavet_opencv SYSTEM INTERFACE ${OPENCV_INCLUDE_DIR})
  foreach(module imgcodecs imgproc core)
    find_library(OPENCV_${module}_LIBRARY opencv_${module} REQUIRED)
    target_link_libraries(datavet_opencv INTERFACE ${OPENCV_${module}_LIBRARY})
  endforeach()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
datavet_library(image_decode
  SOURCES ${sources}
  USES datavet_image_facts
  PRIVATE datavet_image_scan datavet_opencv fmt::fmt GIF::GIF JPEG::JPEG PkgConfig::codecs PNG::PNG TIFF::TIFF)
# Their loops run over every pixel, and GCC vectorises them only with these options.
set_source_files_properties(likeness.cpp look.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3>;-fno-math-errno" SKIP_PRECOMPILE_HEADERS ON)
