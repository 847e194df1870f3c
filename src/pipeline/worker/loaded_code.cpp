#include "pipeline/worker/loaded_code.hpp"

#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "base/file.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"

namespace datavet::worker {
namespace {

struct Loaded {
  std::string path;
  std::string build_id;
};

/// The linker's hash of an object, which is the same on every machine that has the same build of it.
std::string build_id_of(const dl_phdr_info& object) {
  for (const ElfW(Phdr) & segment : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
    const auto* at = reinterpret_cast<const char*>(object.dlpi_addr + segment.p_vaddr);
    const auto padded = [](std::size_t size) { return (size + 3) / 4 * 4; };
    for (const char* end = at + segment.p_memsz; at + sizeof(ElfW(Nhdr)) <= end;) {
      ElfW(Nhdr) note;
      std::memcpy(&note, at, sizeof note);
      const char* body = at + sizeof note + padded(note.n_namesz);
      if (note.n_type == NT_GNU_BUILD_ID && body + note.n_descsz <= end) return {body, note.n_descsz};
      at = body + padded(note.n_descsz);
    }
  }
  return {};
}

std::vector<Loaded> loaded_objects() {
  std::vector<Loaded> objects;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* list) {
        static_cast<std::vector<Loaded>*>(list)->push_back({object->dlpi_name, build_id_of(*object)});
        return 0;
      },
      &objects);
  objects.front().path = own_executable();
  // The vDSO comes from the kernel, and has no file.
  std::erase_if(objects, [](const Loaded& object) { return !contains(object.path, "/"); });
  return objects;
}

}  // namespace

LoadedCode describe_loaded_code() {
  LoadedCode code;
  std::vector<std::string> marks;
  for (const Loaded& object : loaded_objects()) {
    code.files.push_back(object.path);
    marks.push_back(object.build_id.empty() ? wire::encode(digest_of(read_file(object.path, SIZE_MAX)))
                                            : object.build_id);
  }
  std::ranges::sort(marks);
  code.version = digest_of(wire::encode(marks));
  return code;
}

}  // namespace datavet::worker
