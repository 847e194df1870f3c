find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(datavet ${sources})
target_link_libraries(datavet PRIVATE datavet_fix CLI11::CLI11)
set_target_properties(datavet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(datavet datavet-worker)
