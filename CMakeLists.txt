cmake_minimum_required(VERSION 3.22)
project(datavet VERSION 0.1.0 DESCRIPTION "Validator and sanitizer for image training sets" LANGUAGES C CXX)

option(DATAVET_TESTS "Build the tests" ON)
option(DATAVET_TRAINER "Build the smoke test's trainer, if there is a libtorch" ON)
option(DATAVET_WERROR "Treat compiler warnings as errors" OFF)
option(DATAVET_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(DATAVET_FUZZ "Build the fuzzer, which needs Clang and DATAVET_SANITIZE" OFF)

include(tools/cmake/targets.cmake)
include(tools/cmake/embed.cmake)
include(tools/cmake/arrow.cmake)
if(DATAVET_TRAINER)
  include(tools/cmake/libtorch.cmake)
endif()

add_compile_definitions(DATAVET_VERSION="${PROJECT_VERSION}")
# The program finds its helpers by this path from bin/, in the build folder as when installed.
set(DATAVET_HELPER_FOLDER ${PROJECT_BINARY_DIR}/libexec/datavet)

find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  # Keeps fmt::format in <fmt/core.h>, which with older versions is much quicker to compile than <fmt/format.h>.
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
endif()
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)

datavet_precompile(datavet_headers)

# Each folder may use only those before it.
foreach(folder
    base base/parse base/cache
    source source/table
    image
    model model/settings
    layout/listing layout
    judge/duplicates judge
    output output/report output/samples
    pipeline/worker pipeline pipeline/shard pipeline/diff pipeline/ci
    training/pytorch training/smoke training/semantic training/doctor training/trace
    commands/fix commands/cli commands/api)
  add_subdirectory(src/${folder})
endforeach()

# The program does not wait for these, since most runs need neither.
add_custom_target(torch-helpers)
if(TARGET datavet_libtorch)
  add_dependencies(torch-helpers datavet-trainer datavet-embedder)
endif()

include(tools/cmake/install.cmake)

if(DATAVET_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
