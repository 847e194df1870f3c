find_package(pugixml 1.11 REQUIRED)

# Gating commits: which findings are new, and the formats that CI systems read.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
datavet_library(ci RUNS_ONCE SOURCES ${sources} USES datavet_diff PRIVATE pugixml::pugixml)
