find_package(SQLite3 REQUIRED)

# Values by key, kept between runs.
datavet_library(cache SOURCES cache.cpp database.cpp USES datavet_util PRIVATE SQLite::SQLite3)
