// Times a kernel from each of two libraries in turns. For each input line `NAME N M P`, prints the best seconds for
// one call of each, and whether their results are equal.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef void Kernel(int n, int m, int p, const T *a, const T *b, T *out);

enum { CELLS = 1 << 25, MARGIN = 512, ROUNDS = 7 };
static const double TURN_SECONDS = 2e-4, ENOUGH_SECONDS = 0.1;

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + 1e-9 * t.tv_nsec;
}

static long larger(long a, long b) { return a > b ? a : b; }

int main(int argc, char **argv) {
  void *libraries[] = {dlopen(argv[1], RTLD_NOW), dlopen(argv[2], RTLD_NOW)};
  if (!libraries[0] || !libraries[1]) return fprintf(stderr, "%s\n", dlerror());
  T *a = malloc(CELLS * sizeof(T)), *b = malloc(CELLS * sizeof(T));
  T *out = malloc(CELLS * sizeof(T)), *expected = malloc(CELLS * sizeof(T));
  for (long i = 0; i < CELLS; i++) a[i] = rand() % 25000 / 199.0, b[i] = rand() % 1000 / 199.0;
  char name[64];
  for (int n, m, p; scanf("%63s %d %d %d", name, &n, &m, &p) == 4; fflush(stdout)) {
    Kernel *kernels[] = {dlsym(libraries[0], name), dlsym(libraries[1], name)};
    size_t bytes = (2 * (n + 2L) * m + MARGIN) * sizeof(T);
    double best[] = {1e9, 1e9}, start = now();
    kernels[0](n, m, p, a, b, memset(expected, 0, bytes));
    kernels[1](n, m, p, a, b, memset(out, 0, bytes));
    int is_equal = memcmp(expected, out, bytes) == 0;
    long calls[] = {1, 1};
    for (int round = 0; round < 3 || (round < ROUNDS && now() - start < ENOUGH_SECONDS); round++)
      for (int side = 0; side < 2; side++) {
        double before = now();
        for (long call = 0; call < calls[side]; call++) kernels[side](n, m, p, a, b, out);
        double each = (now() - before) / calls[side];
        if (each < best[side]) best[side] = each;
        calls[side] = larger(TURN_SECONDS / each, 1);
      }
    printf("%g %g %d\n", best[0], best[1], is_equal);
  }
}
