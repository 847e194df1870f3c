cmake_minimum_required(VERSION 3.22)
project(datavet VERSION 0.1.0 DESCRIPTION "Validator and sanitizer for image training sets" LANGUAGES C CXX)

option(DATAVET_TESTS "Build the tests" ON)
option(DATAVET_WERROR "Treat compiler warnings as errors" OFF)
option(DATAVET_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(tools/cmake/targets.cmake)

find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)

add_subdirectory(src/util)
add_subdirectory(src/parse)
add_subdirectory(src/image)

if(DATAVET_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
