// Helpers for executed tests, valid as C and as C++.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

// The code under test. It stays out of line, so that its sizes and pointers are unknown.
#define KERNEL __attribute__((noinline))
// Everything else. It is never optimized, so that it gives no remarks and shares no bug with the kernel.
#define DRIVER __attribute__((noinline, optnone, unused)) static

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

static inline unsigned mix(unsigned x) {
  x = (x + 1) * 2654435761u;
  return (x ^ x >> 15) * 2246822519u >> 8;
}

DRIVER unsigned long long hash(const void *data, size_t bytes) {
  unsigned long long h = 14695981039346656037ull;
  for (size_t i = 0; i < bytes; i++) h = (h ^ ((const unsigned char *)data)[i]) * 1099511628211ull;
  return h;
}

DRIVER void show_integer(long long value) { printf(" %lld", value); }

// The sign and payload of a NaN may differ between builds.
DRIVER void show_real(double value) { value != value ? printf(" nan") : printf(" %a", value); }

// Arrays touch an inaccessible page, so that a stray access faults. `show_arrays` prints and frees them.

enum { TEST_PAGE = 4096, TEST_MAX_ARRAYS = 64 };
static struct {
  char *mapping, *start;
  size_t mapped, bytes;
} test_arrays[TEST_MAX_ARRAYS];
static int test_array_count, test_guard_in_front;
static unsigned test_seed;

DRIVER unsigned next_random(void) {
  test_seed += 2;
  return mix(test_seed) << 16 ^ mix(test_seed + 1);
}

DRIVER void *new_zeros(size_t bytes) {
  size_t usable = (bytes + TEST_PAGE - 1) / TEST_PAGE * TEST_PAGE, mapped = usable + 2 * TEST_PAGE;
  char *mapping = (char *)mmap(NULL, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (test_array_count == TEST_MAX_ARRAYS || mapping == MAP_FAILED) abort();
  if (mprotect(mapping + TEST_PAGE, usable, PROT_READ | PROT_WRITE) != 0) abort();
  __typeof__(&test_arrays[0]) array = &test_arrays[test_array_count++];
  array->mapping = mapping;
  array->mapped = mapped;
  array->bytes = bytes;
  return array->start = mapping + TEST_PAGE + (test_guard_in_front ? 0 : usable - bytes);
}

// A block that ends exactly where a page with the given protection begins. It lasts as long as the program.
DRIVER void *fenced(size_t bytes, int protection) {
  size_t usable = (bytes / TEST_PAGE + 1) * TEST_PAGE;
  char *mapping = (char *)mmap(NULL, usable + TEST_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED || mprotect(mapping + usable, TEST_PAGE, protection) != 0) abort();
  return mapping + usable - bytes;
}

#define TEST_ARRAY(name, type, value)                      \
  DRIVER type *name(long count) {                          \
    type *array = (type *)new_zeros(count * sizeof(type)); \
    for (long i = 0; i < count; i++) array[i] = value;     \
    return array;                                          \
  }

// Sums of these round, so any change of order shows.
TEST_ARRAY(new_doubles, double, (int)next_random() / 3e9)
TEST_ARRAY(new_floats, float, (int)next_random() / 3e9)
// Sums of these are exact in every order.
TEST_ARRAY(new_whole_floats, float, (int)(next_random() % 15) - 7)
// These are small enough not to overflow, and often tie.
TEST_ARRAY(new_ints, int, (int)(next_random() % 201) - 100)
TEST_ARRAY(new_unsigneds, unsigned, next_random())
TEST_ARRAY(new_bytes, unsigned char, next_random())

DRIVER int *new_indices(long count, int bound) {
  int *indices = new_ints(count);
  for (long i = 0; i < count; i++) indices[i] = next_random() % bound;
  return indices;
}

// A table of pointers to the rows of a new matrix, last row first. It lasts as long as the program.
DRIVER double **new_rows(int rows, int columns) {
  double **table = (double **)malloc(rows * sizeof *table), *cells = new_doubles(rows * columns);
  for (int i = 0; i < rows; i++) table[i] = cells + (rows - 1 - i) * columns;
  return table;
}

DRIVER void show_arrays(void) {
  for (int i = 0; i < test_array_count; i++) {
    printf(" %llx", hash(test_arrays[i].start, test_arrays[i].bytes));
    munmap(test_arrays[i].mapping, test_arrays[i].mapped);
  }
  test_array_count = 0;
  printf("\n");
}

// Runs a test on empty, tiny, odd and mid-sized operands, with the inaccessible page at either end.
DRIVER void each_shape(void (*run)(int n, int m, int p)) {
  static const int shapes[][3] = {{0, 0, 0}, {0, 5, 3},   {5, 0, 3},    {5, 3, 0},    {1, 1, 1},   {2, 3, 1},
                                  {7, 5, 3}, {16, 32, 8}, {33, 17, 19}, {67, 70, 41}, {9, 13, 300}};
  for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
    for (test_guard_in_front = 0; test_guard_in_front < 2; test_guard_in_front++) {
      printf("%d x %d x %d:", shapes[i][0], shapes[i][1], shapes[i][2]);
      run(shapes[i][0], shapes[i][1], shapes[i][2]);
      show_arrays();
    }
}

// The same for single loops, with lengths around the vector widths.
DRIVER void each_length(void (*run)(int n)) {
  static const int lengths[] = {0, 1, 2, 3, 7, 8, 15, 16, 17, 63, 64, 65, 257, 1000, 4099, 20011};
  for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
    for (test_guard_in_front = 0; test_guard_in_front < 2; test_guard_in_front++) {
      printf("%d:", lengths[i]);
      run(lengths[i]);
      show_arrays();
    }
}

// `%same --arms` prints these two functions' lines, which show the arm of the guard that each call took.

DRIVER void announce(const char *call) { fprintf(stderr, "call: %s\n", call); }

#ifdef __cplusplus
extern "C"
#endif
__attribute__((noinline)) void polyfold_trace(int fast) { fputs(fast ? "fast arm\n" : "original loop\n", stderr); }

#ifdef __cplusplus
#include <vector>

DRIVER std::vector<double> new_vector(long count) {
  std::vector<double> values(count);
  for (double &value : values) value = (int)next_random() / 3e9;
  return values;
}

DRIVER void show_vector(const std::vector<double> &values) {
  printf(" %llx", hash(values.data(), values.size() * sizeof(double)));
}
#endif
