// The speed of simdutf's AVX2 code on UTF-8 files, into buffers made beforehand.
// Usage: transcode_avx2 FILE... Prints three lines a file: validate, 8 to 16 and 16 to 8.
#include <simdutf.h>

#include <vector>

#include "measure.h"

int main(int argc, char **argv) {
  const simdutf::implementation *avx2 = simdutf::get_available_implementations()["haswell"];
  if (!avx2 || !avx2->supported_by_runtime_system()) {
    fputs("this processor has no AVX2\n", stderr);
    return 77;  // the benchmark skips these rows
  }
  for (int i = 1; i < argc; i++) {
    const std::string text = read_file(argv[i]);
    const size_t size = text.size();
    std::vector<char16_t> wide(2 * size);
    std::vector<char> narrow(4 * size);
    uint8_t valid = 0;
    size_t units = 0, bytes = 0;

    double speed = gigabytes_per_second(size, [&] { valid = avx2->validate_utf8(text.data(), size); });
    report(speed, &valid, 1);
    speed = gigabytes_per_second(size, [&] { units = avx2->convert_utf8_to_utf16le(text.data(), size, wide.data()); });
    report(speed, wide.data(), units);
    speed = gigabytes_per_second(size, [&] { bytes = avx2->convert_utf16le_to_utf8(wide.data(), units, narrow.data()); });
    report(speed, reinterpret_cast<const uint8_t *>(narrow.data()), bytes);
  }
}
