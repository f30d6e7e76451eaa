// A search replays ever more blocks while each holds a new extremum, and never passes the end of its row.
// RUN: %same %s | FileCheck %s
// RUN: env POLYFOLD_LOG=debug %clang -O2 -I%S/../support -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=AST
// AST: offset < {{[0-9]+}} * (1 + backoff)
#include "test.h"

KERNEL long find_minimum(long n, const int *a) {
  long best_index = 0;
  int best = 1 << 30;
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized the search for a new extremum
  for (long i = 0; i < n; i++)
    if (a[i] < best) best = a[i], best_index = i;
  return best_index;
}

DRIVER void run(int n) {
  // The data descends up to one of several turning points.
  for (int eighth = 0; eighth <= 8; eighth++) {
    int *a = new_ints(n), turn = n * eighth / 8;
    for (int i = 0; i < n; i++) a[i] = i < turn ? -i : i;
    show_integer(find_minimum(n, a));
  }
}

int main(void) { each_length(run); }
