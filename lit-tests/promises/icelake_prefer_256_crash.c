// The file compiles for Ice Lake with 256-bit vectors.
// RUN: clang -O2 -march=icelake-server -mprefer-vector-width=256 -fno-crash-diagnostics -fpass-plugin=%plugin -c %s -o %t.o
void multiply_matrices(int n, int *restrict c, const short *restrict a, const short *restrict b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[j * n + k];
      c[i * n + j] = sum;
    }
}
