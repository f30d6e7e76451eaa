// Each kind of refusal says why, and leaves the code as plain clang makes it.
// RUN: %clang -O2 -S %s -o %t.plugin.s -Rpass=polyfold -Rpass-missed=polyfold -Rpass-analysis=polyfold 2>&1 \
// RUN:   -fno-caret-diagnostics | FileCheck %s --implicit-check-not='optimized this'
// RUN: %clang -O2 -S %s -o %t.plugin.s
// RUN: clang -O2 -S %s -o - | diff - %t.plugin.s
#include <stdlib.h>

void unknown(int);

void call(int n) {
  // CHECK: :[[@LINE+1]]:{{.*}} it calls a function with unknown effects
  for (int i = 0; i < n; i++)
    // CHECK: :[[@LINE+1]]:{{.*}} the cause is here
    unknown(i);
}

void device(int n, volatile int *port) {
  // CHECK: :[[@LINE+1]]:{{.*}} volatile or atomic
  for (int i = 0; i < n; i++) *port = i;
}

void wide(int n, long double *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} which the model does not cover
  for (int i = 0; i < n; i++) a[i] *= 3;
}

int search(int n, const int *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} leave early
  for (int i = 0; i < n; i++)
    if (a[i] == 7) return i;
  return -1;
}

void collatz(unsigned n, unsigned *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} trip count
  while (n > 1) *a++ = n = n % 2 ? 3 * n + 1 : n / 2;
}

void checked(int n, int *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} a check that aborts
  for (int i = 0; i < n; i++)
    if (a[i] * a[i] == 49) abort();
}

void chase(int n, void **p, int *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} cannot be identified
  for (int i = 0; i < n; i++) out[i] = (long)(p = *p);
}

void chase_through_table(int n, int **table, int *p, int *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} cannot be identified
  for (int i = 0; i < n; i++) out[i] = *(p = table[*p]);
}

void chase_in_turns(int n, void **p, void **q, long *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} cannot be identified
  for (int i = 0; i < n; i++) {
    void **next = q[i];
    q = p[1];
    p = next;
    out[i] = (long)next;
  }
}

void overwritten(const int *n, int *a, const int *index) {
  // CHECK: :[[@LINE+1]]:{{.*}} copy it to a local variable
  for (int i = 0; i < *n; i++) a[index[i]] = 0;
}

void excluded(int n, float *sums, const float *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} a pragma
  for (int j = 0; j < n; j++)
#pragma clang loop vectorize(disable)
    for (int i = 0; i < n; i++) sums[j] += a[i * n + j];
}

float strict(int n, const float *a) {
  float sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} no legal order is expected to be faster
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}
