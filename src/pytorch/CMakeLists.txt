# Finds the trainer and the embedder, or compiles them against the user's PyTorch.
datavet_library(pytorch SOURCES helpers.cpp USES datavet_util PRIVATE datavet_output datavet_worker)

# What compile_helper.py needs is shipped as source, with the same paths as here.
file(GLOB shipped RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
  *.py ../semantic/embedder/*pp ../smoke/trainer/*pp ../smoke/trace/errors.?pp ../smoke/trace/protocol.hpp
  ../util/descriptor.hpp ../util/driver_library.hpp ../util/text.?pp ../util/wire.hpp ../worker/channel.?pp
  ../../include/datavet/error.hpp)
foreach(file IN LISTS shipped)
  configure_file(${PROJECT_SOURCE_DIR}/${file} ${DATAVET_HELPER_FOLDER}/source/${file} COPYONLY)
endforeach()
