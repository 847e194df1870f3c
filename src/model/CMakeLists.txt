# The plain values that layouts, rules and writers pass to each other.
datavet_library(model SOURCES class_names.cpp colour_map.cpp dataset.cpp edit.cpp finding.cpp rule.cpp splits.cpp USES datavet_parse datavet_image_facts)
