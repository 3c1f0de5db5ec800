// fast_float's speed on a file of one number a line, into a buffer made beforehand.
// Usage: parse_floats FILE.
#include <fast_float/fast_float.h>

#include <cstring>
#include <vector>

#include "measure.h"

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  const std::string text = read_file(argv[1]);
  const char *end = text.data() + text.size();
  std::vector<uint64_t> bits(text.size() / 2 + 1);
  size_t count = 0;
  const double speed = gigabytes_per_second(text.size(), [&] {
    size_t n = 0;
    for (const char *at = text.data(); at < end;) {
      double value;
      const auto result = fast_float::from_chars(at, end, value);
      if (result.ec != std::errc()) {
        fprintf(stderr, "no number at byte %td\n", at - text.data());
        exit(1);
      }
      memcpy(&bits[n++], &value, sizeof value);
      at = result.ptr + 1;
    }
    count = n;
  });
  report(speed, bits.data(), count);
}
