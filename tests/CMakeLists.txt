find_package(doctest REQUIRED)

# Test code takes longer to optimise than to run.
datavet_precompile(test_headers -O0)

add_library(test_main STATIC support/main.cpp)
target_include_directories(test_main PUBLIC .)
target_link_libraries(test_main PUBLIC doctest::doctest)
target_compile_options(test_main PRIVATE -O0)
target_compile_definitions(test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_subdirectory(image)

find_package(JPEG REQUIRED)
find_package(ZLIB REQUIRED)
add_library(test_support STATIC
  support/advice.cpp support/cases.cpp support/pictures.cpp support/program.cpp support/scratch.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC datavet_parse PRIVATE JPEG::JPEG ZLIB::ZLIB)
target_compile_options(test_support PRIVATE -O0)
datavet_compile_by_folder(test_support test_headers)
target_compile_definitions(test_support PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")

add_executable(make-tables support/make_tables.cpp)
target_link_libraries(make-tables PRIVATE datavet_table_arrow)
target_compile_options(make-tables PRIVATE -O0)
add_dependencies(test_support make-tables datavet-tables)

add_executable(faulty-worker support/faulty_worker.cpp)
target_link_libraries(faulty-worker PRIVATE datavet_worker)

add_library(file-faults MODULE support/file_faults.cpp)
set_target_properties(file-faults PROPERTIES CXX_VISIBILITY_PRESET default)
target_compile_options(file-faults PRIVATE -U_FORTIFY_SOURCE -fno-sanitize=all)
target_link_libraries(file-faults PRIVATE ${CMAKE_DL_LIBS})

# Stand-ins for the driver's two libraries, which the doctor finds through LD_LIBRARY_PATH.
foreach(name nvidia-ml cuda)
  add_library(stand-in-${name} SHARED support/stand-in-${name}.cpp)
  set_target_properties(stand-in-${name} PROPERTIES OUTPUT_NAME ${name} VERSION 550.54.15 SOVERSION 1
    CXX_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY driver)
  target_include_directories(stand-in-${name} PRIVATE ../src)
endforeach()

add_executable(faulty-trainer support/faulty_trainer.cpp)
target_link_libraries(faulty-trainer PRIVATE datavet_smoke_trace)

add_subdirectory(../tools/gpu/programs gpu)
# Only the standalone build in tools/gpu links this file. Compiling it here lets the warnings and the lint cover it.
add_library(ascii-only OBJECT ../tools/gpu/ascii_only.cpp)
target_link_libraries(ascii-only PRIVATE datavet_util)
if(TARGET datavet-trainer)
  add_test(NAME gpu-check COMMAND ${PROJECT_SOURCE_DIR}/tools/gpu-check)
  set_tests_properties(gpu-check PROPERTIES ENVIRONMENT "BUILT=${DATAVET_HELPER_FOLDER};DEVICE=cpu;PYTHON=none")
endif()

add_executable(consumer install/consumer/main.cpp)
target_link_libraries(consumer PRIVATE datavet_api)

add_executable(hash-search ../tools/benchmark/hash_search.cpp)
target_link_libraries(hash-search PRIVATE datavet_duplicates)
add_executable(neighbour-search ../tools/benchmark/neighbour_search.cpp)
target_link_libraries(neighbour-search PRIVATE datavet_semantic)

file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/*_targets.cpp)
add_executable(fuzzer fuzz/main.cpp ${fuzz_targets})
target_link_libraries(fuzzer PRIVATE
  test_support datavet_ci datavet_fix datavet_semantic datavet_shard datavet_image datavet_image_decode
  datavet_image_scan ZLIB::ZLIB)
target_compile_definitions(fuzzer PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
if(DATAVET_FUZZ)
  target_compile_definitions(fuzzer PRIVATE DATAVET_FUZZ)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  datavet_compile_by_folder(fuzzer datavet_headers)
else()
  target_compile_options(fuzzer PRIVATE -O0)
  datavet_compile_by_folder(fuzzer test_headers)
  add_test(NAME fuzz-seeds COMMAND fuzzer)
endif()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.cpp)
datavet_test(unit
  SOURCES ${unit_tests} support/memory_dataset.cpp support/memory_source.cpp
  USES test_support datavet_semantic datavet_smoke_trace)

find_package(rapidcheck REQUIRED)
file(GLOB end_to_end_tests CONFIGURE_DEPENDS end_to_end/*_test.cpp)
datavet_test_program(end_to_end SOURCES ${end_to_end_tests} support/expect.cpp USES test_support datavet_shard rapidcheck)
add_dependencies(end_to_end_tests
  datavet torch-helpers tiny-model faulty-worker faulty-trainer file-faults stand-in-nvidia-ml stand-in-cuda)

# end_to_end_test(NAME FILTER ...) declares a CTest entry for a part of that program, so that the parts run side by side.
function(end_to_end_test name)
  if(TARGET datavet-trainer OR NOT name MATCHES "smoke|semantic")
    add_test(NAME ${name} COMMAND end_to_end_tests ${ARGN})
    set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "assertions: +0 ")
    return()
  endif()
  # The smoke cases count as coverage of their rules. A build that cannot run them reports a skip, which in CI's release
  # build is a failure.
  add_test(NAME ${name} COMMAND sh -c [[
    echo "These tests did not run, because this build has no trainer. It needs libtorch."
    if [ -n "$CI" ] && [ "$1" = Release ]; then exit 1; else exit 77; fi
  ]] ${name} "$<CONFIG>")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

list(FILTER end_to_end_tests EXCLUDE REGEX "fix_cases_test")
foreach(file IN LISTS end_to_end_tests)
  string(REGEX REPLACE ".*/(.*)_test.cpp" "\\1" name ${file})
  end_to_end_test(${name} "--source-file=*/${name}_test.cpp" --test-suite-exclude=cases)
endforeach()
file(GLOB case_files CONFIGURE_DEPENDS cases/*.yaml)
list(FILTER case_files EXCLUDE REGEX "bases.yaml")
foreach(file IN LISTS case_files)
  cmake_path(GET file STEM group)
  end_to_end_test(cases-${group} --test-suite=cases "--subcase=${group}: *")
endforeach()
