// The guard scans a table of rows in the order of the source, which visits it downward and overwrites *row_count.
// RUN: clang -O2 -march=x86-64-v3 -w %s -o %t.plain -lm
// RUN: clang -O2 -march=x86-64-v3 -fpass-plugin=%plugin -w %s -o %t.polyfold -lm 2> %t.remarks
// RUN: not grep 'internal error' %t.remarks
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 10 %t.polyfold > %t.actual 2> %t.log
// RUN: diff %t.expected %t.actual
#include <stdio.h>
#include <sys/mman.h>
enum { SIZE = 100 };
static int left[SIZE * SIZE], right[SIZE * SIZE], result[SIZE];
__attribute__((noinline)) void multiply_rows(int n, const int *row_count, int **rows, int *a, int *b) {
  for (int i = 0; i < *row_count; i++)
    for (int j = 0; j < n; j++) {
      int sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      rows[-i][j] = sum;
    }
}
int main(void) {
  char *pages = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages, 4096, PROT_NONE);
  int **rows = (int **)(pages + 4096);
  rows[0] = result; result[0] = SIZE;
  multiply_rows(SIZE, &result[0], rows, left, right);
  printf("%d\n", result[0]);
}
