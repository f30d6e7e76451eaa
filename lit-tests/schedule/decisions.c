// Nests on which the plain build is at least as fast, and which the cost model must leave alone.
// RUN: %clang -O3 -march=x86-64-v3 -Rpass=polyfold -Rpass-missed=polyfold -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="optimized this loop nest"

// The test guards a whole vector loop, so LLVM needs no masks, and copies in lock step would each need a branch.
void update_rank_k(int n, int depth, double alpha, double *restrict c, const double *restrict a) {
  // CHECK: :[[@LINE+1]]:{{.*}} no legal order is expected to be faster
  for (int j = 0; j < n; j++)
    for (int l = 0; l < depth; l++)
      if (a[l * n + j] != 0)
        for (int i = 0; i <= j; i++) c[j * n + i] += alpha * a[l * n + j] * a[l * n + i];
}

// The SLP vectorizer packs the unrolled statements.
void add_rows(int n, float *restrict sums, const float *restrict rows) {
  // CHECK: :[[@LINE+1]]:{{.*}} no legal order is expected to be faster
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 16; j++) sums[j] += rows[16L * i + j];
}
