// group: idiom
// Timestamps rebuilt from zigzag-coded differences of differences.
#include "bench.h"

KERNEL void decode(const uint16_t *code, size_t n, int64_t first, int64_t *time) {
  int64_t delta = 1000, value = first;
  for (size_t i = 0; i < n; i++) {
    delta += (code[i] >> 1) ^ -(code[i] & 1);
    value += delta;
    time[i] = value;
  }
}

int main(int argc, char **argv) {
  size_t n = opaque(3000017);
  uint16_t *code = (uint16_t *)random_i16(n, 31);
  int64_t *stamps = random_i64(n, 2), first = opaque(1700000000);
  TIME((void)0, decode(code, n, first, stamps));
  result_exact(stamps, n);
}
