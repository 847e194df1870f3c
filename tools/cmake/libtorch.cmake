# Declares datavet_libtorch if there is a libtorch: that of DATAVET_TORCH_PYTHON, or else the system's.
# PyTorch's own CMake package is not used, since it wants an nvcc of the wheel's version for code that needs none.
set(DATAVET_TORCH_PYTHON "" CACHE STRING "A Python whose PyTorch the trainer is built against")

if(DATAVET_TORCH_PYTHON)
  execute_process(
    COMMAND ${DATAVET_TORCH_PYTHON} -W ignore -c
      "import torch; print(torch.__path__[0], torch.compiled_with_cxx11_abi(), sep=';', end='')"
    OUTPUT_VARIABLE answer COMMAND_ERROR_IS_FATAL ANY)
  list(GET answer 0 torch_folder)
  list(GET answer 1 has_new_abi)
  if(NOT has_new_abi)
    message(FATAL_ERROR "This PyTorch is built for the C++ ABI before 2011; use PyTorch 2.7 or later")
  endif()
  # A wheel holds its libraries; conda puts them in the environment's own folders.
  get_filename_component(environment_folder ${torch_folder}/../../../.. ABSOLUTE)
  set(torch_places PATHS ${torch_folder} ${environment_folder} NO_DEFAULT_PATH)
endif()

find_path(torch_headers ATen/ATen.h ${torch_places} PATH_SUFFIXES include NO_CACHE)
foreach(name torch_cpu c10 torch_cuda c10_cuda)
  find_library(${name}_library ${name} ${torch_places} PATH_SUFFIXES lib NO_CACHE)
endforeach()
if(NOT torch_headers OR NOT torch_cpu_library)
  message(STATUS "No libtorch: `datavet smoke` will say how to get it")
  return()
endif()

add_library(datavet_libtorch INTERFACE)
target_include_directories(datavet_libtorch SYSTEM INTERFACE ${torch_headers} ${torch_headers}/torch/csrc/api/include)
target_link_libraries(datavet_libtorch INTERFACE ${torch_cpu_library} ${c10_library})
# What libtorch itself needs is found through its own run path, once it is loaded.
target_link_options(datavet_libtorch INTERFACE -Wl,--allow-shlib-undefined)

if(torch_cuda_library)
  find_package(CUDAToolkit REQUIRED)
  target_compile_definitions(datavet_libtorch INTERFACE DATAVET_CUDA)
  # Nothing calls torch_cuda by name: it registers its kernels as it is loaded.
  target_link_libraries(datavet_libtorch INTERFACE
    -Wl,--push-state,--no-as-needed ${torch_cuda_library} -Wl,--pop-state ${c10_cuda_library} CUDA::cudart_static)
  if(DATAVET_TORCH_PYTHON)
    include(${CMAKE_CURRENT_LIST_DIR}/torch_preloads.cmake)
    datavet_link_torch_preloads(datavet_libtorch ${DATAVET_TORCH_PYTHON})
  endif()
endif()
