# The first pass in parts, on several machines, and the joining of their results.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
datavet_library(shard SOURCES ${sources} USES datavet_pipeline)
