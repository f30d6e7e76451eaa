// A pragma that switches a transformation off is respected, and the other transformations remain.
// RUN: %clang -O2 -march=x86-64-v3 -c %s -o %t.o -Rpass=polyfold -fno-caret-diagnostics 2>&1 | FileCheck %s
#define PRODUCT(name, pragma)                                                               \
  void name(int n, double *restrict c, const double *a, const double *b) {                  \
    _Pragma(pragma) for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) {               \
      c[i * n + j] = 0;                                                                     \
      for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];              \
    }                                                                                       \
  }

// CHECK: :[[@LINE+2]]:{{.*}} vectorized
// CHECK-NOT: jammed
PRODUCT(no_jam, "nounroll_and_jam")
// CHECK: :[[@LINE+2]]:{{.*}} vectorized as 1 x
// CHECK-NOT: jammed
PRODUCT(no_unroll, "clang loop unroll(disable)")
// CHECK: :[[@LINE+1]]:{{.*}} vectorized as 1 x {{.*}} jammed
PRODUCT(no_interleave, "clang loop interleave(disable)")
