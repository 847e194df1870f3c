# datavet_link_torch_preloads(TARGET PYTHON) gives the users of an interface library what `import torch` preloads.
# cuDNN looks for nvrtc, and cuSPARSE for nvJitLink, by name alone. Without this they find none, or those of another
# CUDA in LD_LIBRARY_PATH, in place of the ones that pip has installed beside PyTorch.
function(datavet_link_torch_preloads target python)
  set(question [[
import re, torch
loaded = re.findall(r"/.*/nvidia/\w+/lib/lib(?:nvrtc|nvJitLink).*", open("/proc/self/maps").read())
print(*sorted(set(loaded)), sep=";", end="")
]])
  execute_process(COMMAND ${python} -W ignore -c "${question}" OUTPUT_VARIABLE libraries COMMAND_ERROR_IS_FATAL ANY)
  foreach(library IN LISTS libraries)
    get_filename_component(folder "${library}" DIRECTORY)
    target_link_libraries(${target} INTERFACE -Wl,--push-state,--no-as-needed "${library}" -Wl,--pop-state)
    # Only the older kind of run path is searched before LD_LIBRARY_PATH.
    target_link_options(${target} INTERFACE "LINKER:--disable-new-dtags" "LINKER:-rpath,${folder}")
  endforeach()
endfunction()
