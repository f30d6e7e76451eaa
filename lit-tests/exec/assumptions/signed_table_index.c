// A masked signed byte can still be negative, and then reaches the cells before its table.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void signed_keys(int n, unsigned *sum, const unsigned *table, const signed char *keys) {
  for (int i = 0; i < n; i++) *sum += table[(signed char)(keys[i] & ~2)];
}

KERNEL void high_bits(int n, unsigned *sum, const unsigned *table, const unsigned *keys) {
  // CHECK: :[[@LINE+1]]:{{.*}} written arrays overlap no others
  for (int i = 0; i < n; i++) *sum += table[keys[i] >> 25];
}

int main(void) {
  unsigned *cells = new_unsigneds(512);
  signed_keys(4000, cells + 4, cells + 128, (signed char *)new_bytes(4000));
  high_bits(4000, cells + 127, cells, new_unsigneds(4000));
  high_bits(4000, cells + 128, cells, new_unsigneds(4000));
  show_arrays();
}
