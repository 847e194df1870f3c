# Finds the files that show the same picture.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
datavet_library(duplicates SOURCES ${sources} USES datavet_model)
# Its loops run for every image, and GCC vectorises them only at this level.
set_source_files_properties(signature.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
