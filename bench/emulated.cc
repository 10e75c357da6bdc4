// Linked with the command as `bench_emulated`, this sends --device cuda to the tests' emulator,
// which is then as wide as an H100.
#include "gpu/emulator.h"

namespace firth::gpu {
namespace {

const bool kInstalled = [] {
  open_device = [] { return open_emulator(kH100Multiprocessors); };
  return true;
}();

}  // namespace
}  // namespace firth::gpu
