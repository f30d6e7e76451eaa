// group: idiom
// Table-driven CRC-32 of a buffer, one byte at a time.
#include "bench.h"

static uint32_t table[256];

KERNEL uint32_t crc32(const uint8_t *p, size_t n) {
  uint32_t crc = 0xffffffffu;
  while (n--) crc = table[(crc ^ *p++) & 0xff] ^ (crc >> 8);
  return ~crc;
}

int main(int argc, char **argv) {
  for (uint32_t i = 0; i < 256; i++) {
    uint32_t c = i;
    for (int k = 0; k < 8; k++) c = c & 1 ? 0xedb88320u ^ (c >> 1) : c >> 1;
    table[i] = c;
  }
  size_t n = opaque(3000017);
  uint8_t *data = random_u8(n, 256);
  uint32_t crc = 0;
  TIME((void)0, crc = crc32(data, n));
  result_exact(&crc, 1);
}
