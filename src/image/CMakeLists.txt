# What the rest of datavet knows about images: plain values, and no codec.
datavet_library(image_facts SOURCES facts.cpp)
