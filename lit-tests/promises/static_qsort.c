// The guard does not call the program's static qsort.
// RUN: clang -O2 -march=x86-64-v3 %s -o %t.plain
// RUN: clang -O2 -march=x86-64-v3 -fpass-plugin=%plugin %s -o %t.polyfold
// RUN: timeout 5 %t.plain > %t.expected
// RUN: timeout 5 %t.polyfold > %t.actual
// RUN: llvm-nm %t.polyfold | grep "\.polyfold$"
// RUN: diff %t.expected %t.actual
#include <stdio.h>

enum { N = 200 };

__attribute__((noinline)) static void qsort(int v[], int left, int right) {
  if (left >= right) return;
  int last = left;
  for (int i = left + 1; i <= right; i++)
    if (v[i] < v[left]) {
      int saved = v[++last];
      v[last] = v[i], v[i] = saved;
    }
  int pivot = v[left];
  v[left] = v[last], v[last] = pivot;
  qsort(v, left, last - 1);
  qsort(v, last + 1, right);
}

// The guard sorts the rows by address to check them for overlap.
__attribute__((noinline)) void multiply_matrices(int n, int **c, int **a, int **b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
}

int elements[3][N][N], *rows[3][N];

__attribute__((optnone)) int main(void) {
  for (int m = 0; m < 3; m++)
    for (int i = 0; i < N; i++) {
      rows[m][i] = elements[m][i];
      for (int j = 0; j < N; j++) elements[m][i][j] = (i * 7 + j * 3 + m) % 11;
    }
  multiply_matrices(N, rows[0], rows[1], rows[2]);
  qsort(rows[0][1], 0, N - 1);
  for (int j = 0; j < N; j++) printf("%d\n", rows[0][1][j]);
}
