// The nest is optimized or refused for a stated reason.
// RUN: clang -O2 -fpass-plugin=%plugin -Rpass-missed=polyfold -fno-caret-diagnostics -c %s -o %t.o 2> %t.remarks
// RUN: not grep 'internal error' %t.remarks
void store_transposed_sums(int n, float *restrict A, const float *restrict F, const float *restrict C) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      A[i * n + j] = 1;
      float s = 0;
      for (int k = 0; k < n; k++)
        for (int l = 0; l < n; l++) s += F[k * n + l] * C[l * n + j] + F[i * n + k];
      A[j * n + i] = s;
    }
}
