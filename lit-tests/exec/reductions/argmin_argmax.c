// A strict comparison finds the first extreme, and a loose one the last. The data has many ties.
// RUN: %same %s | FileCheck %s
#include <math.h>

#include "test.h"

KERNEL int first_argmax(int n, const float *a) {
  float best = -INFINITY;
  int at = -1;
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized the search for a new extremum
  for (int i = 0; i < n; i++)
    if (a[i] > best) best = a[i], at = i;
  return at;
}

KERNEL int last_argmin(int n, const int *a, int *value) {
  int best = 50, at = -1;
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized the search for a new extremum
  for (int i = 0; i < n; i++)
    if (a[i] <= best) best = a[i], at = i;
  *value = best;
  return at;
}

KERNEL int first_argmin_from_the_end(int n, const int *a) {
  int best = 50, at = -1;
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized the search for a new extremum
  for (int i = n - 1; i >= 0; i--)
    if (a[i] < best) best = a[i], at = i;
  return at;
}

DRIVER void run(int n) {
  float *a = new_whole_floats(n);
  show_integer(first_argmax(n, a));
  for (int i = 0; i < n; i++) a[i] = i % 5 ? i / 3 : NAN;
  show_integer(first_argmax(n, a));
  show_integer(last_argmin(n, new_ints(n), new_ints(1)));
  show_integer(first_argmin_from_the_end(n, new_ints(n)));
}

int main(void) { each_length(run); }
