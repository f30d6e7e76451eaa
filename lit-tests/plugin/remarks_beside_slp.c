// With any remark enabled, LLVM's SLP vectorizer crashes on the long scalar sum that jamming makes of this.
// RUN: %same %s | FileCheck %s
// CHECK: unrolled and jammed
#include "test.h"

KERNEL int sums(int *e, const unsigned char *f, const int *g) {
  int most = 0;
  for (long i = 129; i >= 0; i--) {
    for (int j = 0; j < 130; j++) {
      e[j] += f[j] + f[i] + g[j] * (int)i;
      e[j] += f[i] * 2 * f[129 - j];
    }
    for (int j = 1; j < 130; j++) most = MAX(f[i] * f[i], most);
  }
  return most;
}

int main(void) {
  show_integer(sums(new_ints(130), new_bytes(130), new_ints(130)));
  show_arrays();
}
