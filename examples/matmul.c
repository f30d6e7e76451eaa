// A matrix product as a textbook writes it. It prints a hash of every bit of the result.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void multiply(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 1000;
  size_t cells = (size_t)n * n;
  double *a = malloc(cells * sizeof *a), *b = malloc(cells * sizeof *b), *c = malloc(cells * sizeof *c);
  if (!a || !b || !c) return 1;
  for (size_t i = 0; i < cells; i++) {
    a[i] = i % 101 / 7.0;
    b[i] = i % 89 / 3.0;
  }

  multiply(n, a, b, c);

  uint64_t hash = 0, bits;
  for (size_t i = 0; i < cells; i++) {
    memcpy(&bits, &c[i], sizeof bits);
    hash = (hash ^ hash >> 32) * 1000003 + bits;
  }
  printf("%016" PRIx64 "\n", hash);
  free(a), free(b), free(c);
}
