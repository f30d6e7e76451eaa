// Accesses of different widths through one base conflict whenever their bytes overlap, not only when their addresses
// are equal.
// RUN: %same %s
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "test.h"

__attribute__((noinline))
void words_and_bytes(uint32_t *w, int n, int ahead) {
  unsigned char *bytes = (unsigned char *)w;
  for (int i = 0; i < n; i++) {
    w[i] = w[i] * 5 + 1;
    bytes[4 * i + ahead] += bytes[4 * i + 2];
  }
}
__attribute__((noinline))
void sliding_words(unsigned char *p, int n) {
  for (int i = 0; i < n; i++) {
    uint64_t v;
    memcpy(&v, p + 3 * i, 8);
    v += 0x0102030405060708u * i;
    memcpy(p + 3 * i, &v, 8);
  }
}
union cells { uint64_t wide[2600]; uint16_t narrow[10400]; };
__attribute__((noinline))
void widen_in_place(union cells *u, int n) {
  for (int i = 0; i < n; i++) u->wide[i] = u->narrow[i + 9] * 0x100010003u + i;
}

static uint32_t w[2600];
static union cells u;
int main(void) {
  int sizes[] = {0, 1, 2, 37, 2501}, ahead[] = {1, 5, 7, 35};
  for (int s = 0; s < 20; s++) {
    for (int i = 0; i < 2600; i++) w[i] = mix(i), u.wide[i] = mix(i) * 0x10000000001u;
    words_and_bytes(w, sizes[s / 4], ahead[s % 4]);
    sliding_words((unsigned char *)w + s % 4, sizes[s / 4]);
    widen_in_place(&u, sizes[s / 4]);
    printf("%d %llx %llx\n", s, hash(w, sizeof w), hash(&u, sizeof u));
  }
}
