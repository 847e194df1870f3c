# The stages that the commands call: observe, analyse, judge and deliver.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
datavet_library(pipeline
  SOURCES ${sources}
  USES datavet_layout datavet_duplicates datavet_report datavet_samples datavet_cache datavet_worker
  PRIVATE TBB::tbb)
