# What the rest of datavet knows about images: plain values, and no codec.
datavet_library(image_facts SOURCES facts.cpp)

add_subdirectory(scan)
add_subdirectory(decode)

# Whoever links this also supplies the function of decode/decode.hpp.
datavet_library(image SOURCES probe.cpp render.cpp rewrite.cpp USES datavet_image_facts PRIVATE datavet_image_scan)
