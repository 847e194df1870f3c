# Where the bytes of a dataset come from.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
datavet_library(source SOURCES ${sources} USES datavet_util)
