// Each spelling has its own answer for NaNs, and for a tie between the two zeros.
// RUN: %same %s | FileCheck %s
#include <math.h>

#include "test.h"

KERNEL float first_max(int n, float best, const float *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized the search for a new extremum
  for (int i = 0; i < n; i++) best = a[i] > best ? a[i] : best;
  return best;
}

KERNEL float last_min(int n, float best, const float *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized the search for a new extremum
  for (int i = 0; i < n; i++) best = a[i] <= best ? a[i] : best;
  return best;
}

KERNEL float library_max(int n, float best, const float *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized the search for a new extremum
  for (int i = 0; i < n; i++) best = fmaxf(best, a[i]);
  return best;
}

// A NaN replaces the best so far and is then replaced itself, so this spelling is not associative.
KERNEL float forgetful_max(int n, float best, const float *a) {
  for (int i = 0; i < n; i++) best = best > a[i] ? best : a[i];
  return best;
}

DRIVER void show_extremes(int n, float start, const float *a) {
  show_real(first_max(n, start, a));
  show_real(last_min(n, start, a));
  // C lets `fmaxf` return either zero, and the sum makes both positive.
  show_real(library_max(n, start, a) + 0.0f);
  show_real(forgetful_max(n, start, a));
}

DRIVER void run(int n) {
  float *a = new_floats(n);
  show_extremes(n, 0, a);
  show_extremes(n, NAN, a);
  for (int i = 1; i < n; i += 11) a[i] = NAN;
  show_extremes(n, -INFINITY, a);
  show_extremes(n, INFINITY, a);
  for (int sign = -1; sign <= 1; sign += 2) {
    for (int i = 0; i < n; i++) a[i] = next_random() % 4 ? sign : next_random() % 2 ? 0.0f : -0.0f;
    show_extremes(n, sign, a);
  }
}

int main(void) { each_length(run); }
