// Sums and counts of the elements that meet a condition.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL long count_above(int n, const float *a, float limit) {
  long count = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < n; i++)
    if (a[i] > limit) count++;
  return count;
}

KERNEL int sum_of_marked(int n, const int *marks, const int *a) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < n; i++)
    if (marks[i]) sum += a[i];
  return sum;
}

KERNEL int signed_balance(int n, const int *marks, const int *a) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators for a + reduction
  for (int i = 0; i < n; i++) {
    if (marks[i]) sum += a[i];
    else sum -= 2 * a[i];
  }
  return sum;
}

DRIVER void run(int n) {
  show_integer(count_above(n, new_floats(n), 0.25f));
  // Only the first half has marks, and only that half of the data exists.
  int *marks = new_indices(n, 2);
  for (int i = n / 2; i < n; i++) marks[i] = 0;
  show_integer(sum_of_marked(n, marks, new_ints(n / 2)));
  show_integer(signed_balance(n, new_indices(n, 2), new_ints(n)));
}

int main(void) { each_length(run); }
