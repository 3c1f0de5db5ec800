// Timing and reporting, the same as in ../kernels/main.go.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>

inline std::string read_file(const char *path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    perror(path);
    exit(1);
  }
  return std::string(std::istreambuf_iterator<char>(file), {});
}

// The best of at least ten runs and 20 ms.
template <class Job> double gigabytes_per_second(size_t bytes, Job job) {
  using clock = std::chrono::steady_clock;
  const auto deadline = clock::now() + std::chrono::milliseconds(20);
  auto best = clock::duration::max();
  for (int run = 0; run < 10 || clock::now() < deadline; run++) {
    const auto start = clock::now();
    job();
    best = std::min(best, clock::now() - start);
  }
  return bytes / std::chrono::duration<double, std::nano>(best).count();
}

// Prints a speed, then the length and a checksum of the answer.
template <class Unit> void report(double speed, const Unit *units, size_t count) {
  uint64_t sum = 0;
  for (size_t i = 0; i < count; i++) sum = sum * 1099511628211u + units[i];
  printf("%g %zu:%llx\n", speed, count, static_cast<unsigned long long>(sum));
}
