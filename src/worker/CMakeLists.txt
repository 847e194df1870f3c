find_package(Threads REQUIRED)

# Both ends of the line to the processes that parse image bytes.
datavet_library(worker
  SOURCES channel.cpp pool.cpp process.cpp serve.cpp shared_buffer.cpp
  USES datavet_model Threads::Threads)

add_executable(datavet-worker main.cpp)
target_link_libraries(datavet-worker PRIVATE datavet_worker datavet_image)
set_target_properties(datavet-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${DATAVET_HELPER_FOLDER})
