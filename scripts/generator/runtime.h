// What generated kernels and drivers share. Valid as C and as C++.
#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SWAP(a, b) do { __typeof__(a) spare = a; a = b; b = spare; } while (0)
#define COMPLEX(type, re, im) __builtin_complex((type)(re), (type)(im))
#define KERNEL __attribute__((noinline))
#define DRIVER __attribute__((noinline, optnone)) static

// Rejects a value so large that another order of operations might round.
#define EXACT(x) ({ \
  __typeof__((x) + 0) exact = (x); \
  double most = _Generic(exact, float: 0x1p20, double: 0x1p40, default: 0x1p65); \
  if (!(exact <= most && exact >= -most)) __builtin_trap(); \
  exact; })

#ifdef __cplusplus
extern "C" {
#endif

enum fz_kind { FZ_SIGNED, FZ_UNSIGNED, FZ_FLOAT };
enum fz_data { FZ_ANY, FZ_INDEX, FZ_SORTED, FZ_UNIT };
enum fz_mode { FZ_SMALL, FZ_WIDE, FZ_SPECIAL, FZ_SKEWED, FZ_RISING };
enum { FZ_WHOLE_NUMBERS = 1, FZ_UNSIGNED_ZEROS = 2, FZ_ORDERS_VALUES = 4 };

struct fz_array {
  int id;  // Seeds the data, which must not change when shrinking drops another array.
  enum fz_kind kind;
  int width;
  enum fz_data data;
  long count, bound;
  char *at;
};

struct fz_call {
  long size[10];
  int seed;
  enum fz_mode mode;
  int first, second;  // If they differ, array `second` starts `shift` elements after `first`.
  long shift;
  int repeat_rows, truncate;
};

struct fz_program {
  long seed;
  void (*drive)(const struct fz_call *);
  const struct fz_call *calls;
  int count, flags;
};

extern const struct fz_program fz_programs[];

void fz_place(struct fz_array *arrays, int count);
void *fz_rows(const struct fz_array *array, long rows, long columns);
void *fz_scratch(long bytes);
double fz_scalar(int id, enum fz_kind kind);
void fz_observe(void);
void fz_threw(void);

#ifdef __cplusplus
}
#endif
