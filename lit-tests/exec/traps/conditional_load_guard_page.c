// Loads that the source skips, and the unused gaps of a strided access, must not be touched when they lie in an
// inaccessible page.
// RUN: %same %s
#include <stdio.h>
#include <stdlib.h>

#include "test.h"

__attribute__((noinline))
unsigned masked(const unsigned *a, const char *use, int n) {
  unsigned s = 0;
  for (int i = 0; i < n; i++)
    if (use[i]) s += a[i];
  return s;
}
__attribute__((noinline))
unsigned every_third(const unsigned *a, int n) {
  unsigned s = 0;
  for (int i = 0; i < n; i++) s += a[3 * i];
  return s;
}
__attribute__((noinline))
void neighbors(unsigned *restrict out, const unsigned *restrict a, int n) {
  for (int i = 0; i < n; i++) out[i] = a[i] + (i + 1 < n ? a[i + 1] : 1);
}

static char use[30000];
static unsigned out[30000];
int main(void) {
  int sizes[] = {0, 1, 4, 46, 190, 24574};
  for (int s = 0; s < 6; s++) {
    int n = sizes[s];
    unsigned *a = fenced(n * sizeof *a, PROT_NONE);
    for (int i = 0; i < n; i++) a[i] = mix(i), use[i] = i % 5 != 2;
    neighbors(out, a, n);
    printf("%d %x %x %llx\n", n, masked(a, use, n + 300), every_third(a, (n + 2) / 3), hash(out, sizeof out));
  }
}
