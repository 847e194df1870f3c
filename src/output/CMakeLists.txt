# What datavet writes and prints. Nothing here decides anything about a sample.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
datavet_library(output SOURCES ${sources} USES datavet_settings)
