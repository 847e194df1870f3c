# The only program that links libtorch. Whoever adds this folder has included tools/cmake/libtorch.cmake.
add_library(datavet_training OBJECT device.cpp losses.cpp network.cpp trainer.cpp)
target_include_directories(datavet_training PRIVATE ../..)
target_link_libraries(datavet_training PRIVATE datavet_libtorch)
# The time goes in libtorch's kernels, and its headers take long to optimise.
target_compile_options(datavet_training PRIVATE -O0 -fno-sanitize=all)

add_executable(datavet-trainer main.cpp)
target_link_libraries(datavet-trainer PRIVATE datavet_training datavet_smoke_trace)
set_target_properties(datavet-trainer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${DATAVET_HELPER_FOLDER})
