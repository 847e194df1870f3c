# samples.jsonl, which has a line for each sample.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
datavet_library(samples SOURCES ${sources} USES datavet_rules datavet_output)
