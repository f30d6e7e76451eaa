// The call of the fast path gets a location even where the loop has lost its own.
// RUN: clang -O2 -g -march=x86-64-v3 -fno-vectorize -fno-unroll-loops -S -emit-llvm %s -o - \
// RUN:   | sed -E '/#dbg_/d; /^  /s/, !(dbg|llvm.loop) ![0-9]+//g' \
// RUN:   | %opt -passes=polyfold,verify -polyfold-force -S | FileCheck %s
// CHECK: call {{.*}} @sum_columns.polyfold({{.*}}, !dbg
void sum_columns(int n, int m, float *sums, const float *a) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) sums[j] += a[i * m + j];
}
