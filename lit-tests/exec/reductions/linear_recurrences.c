// `h = h * k + x` is exact in wrapping integers, whatever the multiplier.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL unsigned constant_multiplier(int n, const unsigned char *text) {
  unsigned h = 5381;
  // CHECK: :[[@LINE+1]]:{{.*}} split a linear recurrence
  for (int i = 0; i < n; i++) h = h * 33 + text[i];
  return h;
}

KERNEL unsigned long long any_multiplier(int n, unsigned long long k, const unsigned *a) {
  unsigned long long h = 7;
  // CHECK: :[[@LINE+1]]:{{.*}} split a linear recurrence
  for (int i = 0; i < n; i++) h = h * k + a[i];
  return h;
}

// Mixed with xor, the step is not linear.
KERNEL unsigned not_linear(int n, const unsigned char *text) {
  unsigned h = 2166136261u;
  for (int i = 0; i < n; i++) h = (h ^ text[i]) * 16777619;
  return h;
}

DRIVER void run(int n) {
  static const unsigned long long multipliers[] = {0, 1, 2, -1ull, 1099511628211};
  show_integer(constant_multiplier(n, new_bytes(n)));
  for (int i = 0; i < 5; i++) show_integer(any_multiplier(n, multipliers[i], new_unsigneds(n)));
  show_integer(not_linear(n, new_bytes(n)));
}

int main(void) { each_length(run); }
