# What differs between two versions of a dataset, as a join of their samples.jsonl.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
datavet_library(diff SOURCES ${sources} USES datavet_pipeline)
