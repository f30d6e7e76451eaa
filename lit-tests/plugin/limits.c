// A nest beyond a limit is refused with the name of the limit.
// RUN: %clang -O2 -S -emit-llvm -fno-vectorize -fno-slp-vectorize -fno-unroll-loops %s -o /dev/null 2>&1 \
// RUN:   -Rpass-missed=polyfold -fno-caret-diagnostics | FileCheck %s

#define LOOP(i) for (long i = 0; i < n; i++)
#define TIMES4(f, x) f(4 * (x)) f(4 * (x) + 1) f(4 * (x) + 2) f(4 * (x) + 3)
#define TIMES16(f, x) TIMES4(f, 4 * (x)) TIMES4(f, 4 * (x) + 1) TIMES4(f, 4 * (x) + 2) TIMES4(f, 4 * (x) + 3)
#define TIMES80(f, x) TIMES16(f, x) TIMES16(f, x + 1) TIMES16(f, x + 2) TIMES16(f, x + 3) TIMES16(f, x + 4)
#define STEP(x) rows[x][i] += 1;

void deep(long n, unsigned *restrict to, const volatile unsigned *from) {
  // CHECK: :[[@LINE+1]]:{{.*}} exceeds the limit on the depth of a nest
  LOOP(a) LOOP(b) LOOP(c) LOOP(d) LOOP(e) LOOP(f) LOOP(g) LOOP(h) LOOP(i) to[i] += from[a ^ i];
}

void statements(long n, float rows[][1000]) {
  // CHECK: :[[@LINE+1]]:{{.*}} exceeds the limit on statements in one nest
  LOOP(i) { TIMES80(STEP, 0) }
}

void instructions(long n, float rows[][1000]) {
  // CHECK: :[[@LINE+1]]:{{.*}} exceeds the limit on instructions and blocks in one nest
  LOOP(i) { TIMES80(STEP, 0) TIMES80(STEP, 5) TIMES80(STEP, 10) TIMES80(STEP, 15) TIMES80(STEP, 20) }
}

void overlapping(long n, float **rows) {
  // CHECK: :[[@LINE+1]]:{{.*}} exceeds the limit on arrays that may overlap
  LOOP(i) { TIMES16(STEP, 0) TIMES4(STEP, 4) }
}

struct sized { int n; };
#define NEWTON(x) r = 0.5 * (r + whole / r);

void doubling_bound(int m, const struct sized *s, int *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} exceeds the limit on the size of a formula
  for (int i = 0; i < m; i++) {
    double whole = s->n, r = whole;
    TIMES16(NEWTON, 0) TIMES16(NEWTON, 1)
    for (int j = 0; j < (int)r; j++) a[j] += i;
  }
}

#define FACTOR(x) p *= i + c[x];

void long_product(long n, const unsigned long *restrict c, int *restrict out) {
  // CHECK: :[[@LINE+1]]:{{.*}} exceeds the limit on the size of a formula
  LOOP(i) {
    unsigned long p = 1;
    TIMES16(FACTOR, 0) TIMES4(FACTOR, 4) TIMES4(FACTOR, 5)
    out[p]++;
  }
}
