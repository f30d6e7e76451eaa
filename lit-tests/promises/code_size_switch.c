// A nest with a switch on its counters adds at most 32 KiB of code.
// RUN: clang -O2 -march=x86-64-v3 -w %s -o %t.plain -lm
// RUN: clang -O2 -march=x86-64-v3 -fpass-plugin=%plugin -w %s -o %t.polyfold -lm 2> %t.remarks
// RUN: not grep 'internal error' %t.remarks
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 10 %t.polyfold > %t.actual 2> %t.log
// RUN: diff %t.expected %t.actual
// RUN: size %t.plain %t.polyfold | awk 'NR == 2 { plain = $1 } NR == 3 { print plain, $1; exit $1 > plain + 32768 }'
#include <stdio.h>
enum { SIZE = 200 };
static int input[SIZE + 40], output[SIZE * SIZE + 40];
#define CASE(k) case (k) * 7: c[j * n + i + (k)] += a[i + (k)]; break;
#define FIVE_CASES(k) CASE(k) CASE(k + 1) CASE(k + 2) CASE(k + 3) CASE(k + 4)
__attribute__((noinline)) void update_diagonals(int n, int *restrict a, int *restrict c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      switch (i + j * 3) {
        FIVE_CASES(0) FIVE_CASES(5) FIVE_CASES(10) FIVE_CASES(15) FIVE_CASES(20) FIVE_CASES(25) FIVE_CASES(30) FIVE_CASES(35)
      }
}
int main(void) {
  for (int i = 0; i < SIZE + 40; i++) input[i] = i;
  update_diagonals(SIZE, input, output);
  unsigned checksum = 0;
  for (int i = 0; i < SIZE * SIZE; i++) checksum = checksum * 31 + output[i];
  printf("%u\n", checksum);
}
