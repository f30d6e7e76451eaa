// group: idiom
// Adler-32 checksum that takes the remainders only once per block of bytes.
#include "bench.h"

KERNEL uint32_t adler32(const uint8_t *data, size_t length) {
  uint32_t a = 1, b = 0;
  while (length > 0) {
    size_t block = length < 5552 ? length : 5552;
    length -= block;
    do {
      a += *data++;
      b += a;
    } while (--block);
    a %= 65521;
    b %= 65521;
  }
  return b << 16 | a;
}

int main(int argc, char **argv) {
  size_t n = opaque(12000017);
  uint8_t *data = random_u8(n, 256);
  uint32_t sum = 0;
  TIME((void)0, sum = adler32(data, n));
  result_exact(&sum, 1);
}
