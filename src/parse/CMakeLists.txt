find_package(nlohmann_json 3.10 REQUIRED)
find_package(pugixml 1.11 REQUIRED)
find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

# JSON, CSV, YAML and XML, each read into the same Value.
datavet_library(parse
  SOURCES csv.cpp json.cpp json_framer.cpp json_marks.cpp json_members.cpp line_window.cpp value.cpp xml.cpp yaml.cpp
  USES datavet_util
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml yaml-cpp::yaml-cpp)
