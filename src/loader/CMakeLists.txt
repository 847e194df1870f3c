# One model for each real loader: what it would load from a listing, and where that differs from what the layout holds.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
datavet_library(loader SOURCES ${sources} USES datavet_listing datavet_settings)
