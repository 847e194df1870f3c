# Where the bytes of a dataset come from.
find_package(ZLIB REQUIRED)
pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
datavet_library(source SOURCES ${sources} USES datavet_util PRIVATE PkgConfig::libzip PkgConfig::libdeflate ZLIB::ZLIB)
