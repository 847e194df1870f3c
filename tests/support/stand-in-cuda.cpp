// Answers as the CUDA driver would with cards 2 and 0 visible, and multiplies on the CPU. STAND_IN says what is wrong.
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <string_view>
#include <vector>

namespace {

bool is(std::string_view state) { return std::getenv("STAND_IN") != nullptr && std::getenv("STAND_IN") == state; }

int current = -1;
std::deque<std::vector<float>> memory;

}  // namespace

extern "C" {

int cuInit(unsigned /*flags*/) { return is("fabric") ? 802 : 0; }
int cuDriverGetVersion(int* version) { return *version = 12040, 0; }
int cuDeviceGetCount(int* count) { return *count = 2, 0; }
int cuDeviceGet(int* device, int ordinal) { return *device = ordinal, 0; }
int cuDeviceGetUuid(std::array<char, 16>* uuid, int device) { return *uuid = {device == 0 ? '\2' : '\0'}, 0; }
int cuDevicePrimaryCtxRetain(std::intptr_t* context, int device) { return *context = device + 1, 0; }
int cuCtxSetCurrent(std::intptr_t context) { return current = static_cast<int>(context) - 1, 0; }
int cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
  *total = 24'000'000'000;
  *free = is("slice") ? 4'000'000'000 : 14'000'000'000;
  return 0;
}
int cuCtxSynchronize() { return 0; }
int cuModuleLoadData(const char** module, const char* image) { return *module = image, 0; }
int cuModuleGetFunction(const char** kernel, const char* module, const char* name) {
  return (*kernel = std::strstr(module, name)) == nullptr ? 500 : 0;
}
int cuMemAlloc_v2(float** pointer, std::size_t bytes) {
  return *pointer = memory.emplace_back(bytes / sizeof(float)).data(), 0;
}
int cuMemcpyHtoD_v2(void* to, const void* from, std::size_t bytes) { return std::memcpy(to, from, bytes), 0; }
int cuMemcpyDtoH_v2(void* to, const void* from, std::size_t bytes) { return std::memcpy(to, from, bytes), 0; }
int cuPointerGetAttribute(int* place, int /*attribute*/, void* /*pointer*/) {
  return *place = is("elsewhere") ? 0 : current, 0;
}
int cuLaunchKernel(void* /*kernel*/, unsigned rows, unsigned /*y*/, unsigned /*z*/, unsigned side, unsigned /*block_y*/,
                   unsigned /*block_z*/, unsigned /*shared*/, void* /*stream*/, float*** matrices, void** /*extra*/) {
  for (unsigned i = 0; i < rows * side; ++i) {
    float& sum = (*matrices[2])[i] = is("wrong") && current == 1 && i == 777 ? 1 : 0;
    for (unsigned k = 0; k < side; ++k)
      sum += (*matrices[0])[i / side * side + k] * (*matrices[1])[k * side + i % side];
  }
  return 0;
}
}
