find_package(Iconv REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# Code that knows nothing of datasets.
datavet_library(util
  SOURCES file.cpp file_identity.cpp hash.cpp interrupt.cpp machine.cpp path.cpp spool.cpp text.cpp text_reader.cpp
    unicode.cpp
  USES fmt::fmt
  PRIVATE Iconv::Iconv PkgConfig::utf8proc PkgConfig::xxhash)
