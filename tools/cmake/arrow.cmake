# Finds Apache Arrow, and declares datavet_arrow and, if Arrow has S3, datavet_arrow_s3. Debian 12 has no Arrow, so
# tools/run unpacks the makers' pyarrow wheel into build/arrow, and that is used if it is there.
set(DATAVET_PYARROW ${DATAVET_ROOT}/build/arrow/pyarrow CACHE PATH "A pyarrow folder, with Arrow's headers and libraries")
if(SKBUILD)
  # pip puts the build's requirements in a new temporary folder each time, so the cache must not remember it.
  find_package(Python REQUIRED COMPONENTS Interpreter)
  execute_process(COMMAND ${Python_EXECUTABLE} -c "import pyarrow; print(pyarrow.__path__[0])"
    OUTPUT_VARIABLE DATAVET_PYARROW OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endif()

file(GLOB wheel_arrow ${DATAVET_PYARROW}/libarrow.so.*)
if(wheel_arrow)
  file(GLOB wheel_parquet ${DATAVET_PYARROW}/libparquet.so.*)
  file(GLOB wheel_s3 ${DATAVET_PYARROW}/libarrow_s3.so.*)
  # These are installed beside the modules that need them.
  set(DATAVET_ARROW_LIBRARIES ${wheel_arrow} ${wheel_parquet} ${wheel_s3})
  file(GLOB DATAVET_ARROW_LICENCES ${DATAVET_PYARROW}-*.dist-info/licenses/*.txt)
  add_library(datavet_arrow INTERFACE)
  target_include_directories(datavet_arrow SYSTEM INTERFACE ${DATAVET_PYARROW}/include)
  target_link_libraries(datavet_arrow INTERFACE ${wheel_parquet} ${wheel_arrow})
  add_library(datavet_arrow_s3 INTERFACE)
  target_include_directories(datavet_arrow_s3 SYSTEM INTERFACE ${DATAVET_PYARROW}/include)
  target_link_libraries(datavet_arrow_s3 INTERFACE ${wheel_s3} ${wheel_arrow})
else()
  find_package(Parquet QUIET)
  if(Parquet_FOUND)
    add_library(datavet_arrow INTERFACE)
    target_link_libraries(datavet_arrow INTERFACE Parquet::parquet_shared Arrow::arrow_shared)
  else()
    message(STATUS "No Apache Arrow: datavet will refuse Parquet, Arrow and S3, and say why")
  endif()
  if(Parquet_FOUND AND ARROW_S3)
    find_package(ArrowS3 QUIET)
    add_library(datavet_arrow_s3 INTERFACE)
    target_link_libraries(datavet_arrow_s3 INTERFACE $<TARGET_NAME_IF_EXISTS:ArrowS3::arrow_s3_shared> Arrow::arrow_shared)
  endif()
endif()

# datavet_module(NAME SOURCES a.cpp ... USES target ...) declares libexec/datavet/datavet-NAME.so, which only the runs
# that need it load.
function(datavet_module name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
  add_library(datavet-${name} MODULE ${ARG_SOURCES})
  target_link_libraries(datavet-${name} PRIVATE ${ARG_USES})
  set_target_properties(datavet-${name} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${DATAVET_HELPER_FOLDER} INSTALL_RPATH $ORIGIN)
  set_property(GLOBAL APPEND PROPERTY DATAVET_MODULES datavet-${name})
endfunction()
