// The file compiles for targets without SSE2.
// RUN: clang -O2 -mno-sse2 -fno-crash-diagnostics -fpass-plugin=%plugin -c %s -o %t.o
// RUN: clang -O2 -mgeneral-regs-only -fno-crash-diagnostics -fpass-plugin=%plugin -c %s -o %t.o
void multiply_matrices(int n, int *restrict c, const short *restrict a, const short *restrict b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[j * n + k];
      c[i * n + j] = sum;
    }
}
