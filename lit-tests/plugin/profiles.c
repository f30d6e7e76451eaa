// Coverage counts are those of a build without the plugin, and profiles can be made and used.
// RUN: rm -rf %t && mkdir -p %t/plain %t/polyfold
// DEFINE: %{flags} = -O2 -march=native -I%S/../support -Rpass=polyfold %s -o program
// DEFINE: %{fired} = 2>&1 | FileCheck %s

// DEFINE: %{llvm-cov} = env LLVM_PROFILE_FILE=raw ./program > report && llvm-profdata merge raw -o profile \
// DEFINE:   && llvm-cov show program -instr-profile=profile -show-branches=count >> report \
// DEFINE:   && llvm-profdata show --all-functions --counts profile >> report
// RUN: cd %t/plain && clang %{flags} -fprofile-instr-generate -fcoverage-mapping && %{llvm-cov}
// RUN: cd %t/polyfold && %clang %{flags} -fprofile-instr-generate -fcoverage-mapping %{fired}
// RUN: %{llvm-cov} && diff report ../plain/report

// DEFINE: %{gcov} = ./program > output && llvm-cov gcov -b -c -t *.gcda > report
// RUN: cd %t/plain && clang %{flags} --coverage && %{gcov}
// RUN: cd %t/polyfold && %clang %{flags} --coverage %{fired}
// RUN: %{gcov} && diff report ../plain/report

// RUN: %clang %{flags} -fprofile-generate %{fired}
// RUN: env LLVM_PROFILE_FILE=raw ./program | diff - ../plain/output && llvm-profdata merge raw -o profile
// RUN: %clang %{flags} -fprofile-use=profile -Werror %{fired}
// RUN: ./program | diff - ../plain/output
#include "test.h"

KERNEL void product(int n, int m, int p, double *c, const double *a, const double *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} optimized this loop nest
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++) c[i * m + j] += a[i * p + k] * b[k * m + j];
}

KERNEL void positive_sums(int n, int m, double *sums, const double *a) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      if (a[i * m + j] > 0) sums[j] += a[i * m + j];
}

KERNEL void prefixes(int n, unsigned *sums, const unsigned *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) sums[i] += a[j];
}

DRIVER void run(int n, int m, int p) {
  product(n, m, p, new_doubles(n * m), new_doubles(n * p), new_doubles(p * m));
  positive_sums(n, m, new_doubles(m), new_doubles(n * m));
  prefixes(p, new_unsigneds(p), new_unsigneds(p));
}

int main(void) { each_shape(run); }
