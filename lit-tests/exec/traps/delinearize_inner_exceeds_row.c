// When the inner index runs past the row length, cells of different rows coincide and must be updated in source order.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
void update(unsigned *a, long rows, long cols, long ld) {
  for (long j = 0; j < cols; j++)
    for (long i = 0; i < rows; i++) a[i * ld + j] = a[i * ld + j] * 3 + (unsigned)(i - 2 * j);
}

static unsigned buf[310 * 310];
int main(void) {
  long shapes[][3] = {{0, 5, 5},       {5, 0, 5},       {1, 1, 1},       {7, 9, 4},    {-2, 3, 3},
                      {300, 300, 300}, {300, 301, 300}, {300, 300, 150}, {300, 300, 1}};
  for (int s = 0; s < 9; s++) {
    for (int i = 0; i < 310 * 310; i++) buf[i] = mix(i);
    update(buf, shapes[s][0], shapes[s][1], shapes[s][2]);
    printf("%d %llx\n", s, hash(buf, sizeof buf));
  }
}
