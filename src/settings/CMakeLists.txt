# What the user asks for: flags, datavet.yaml and profiles.
datavet_library(settings SOURCES class_file.cpp colour_file.cpp decision_file.cpp config_file.cpp options.cpp profile.cpp USES datavet_model datavet_source)

file(GLOB profiles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/*.yaml)
datavet_embed(datavet_settings profiles ${profiles})
