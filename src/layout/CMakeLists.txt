find_package(LibArchive REQUIRED)

# Readers that turn each layout into Samples, and writers that turn the kept ones back.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
datavet_library(layout SOURCES ${sources} USES datavet_loader datavet_table PRIVATE LibArchive::LibArchive TBB::tbb)
