// Makes the calls of every program, and prints for each a line: its seed, then `hash:errno/exceptions` per call.
// Arguments: `check` to vet the calls as the reference, or one mask of the calls to make per program.
#include <errno.h>
#include <fenv.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/time.h>

enum { SLOTS = 96, SLOT_BYTES = 8 << 20, CANARY_BYTES = 256, CANARY = 0xa5, ASSERTED = 1000, TOO_LARGE };

// Slots lie between inaccessible gaps. A block touches one gap, and has a canary at its other end.
static char *arena, *canaries[SLOTS];
static int slots_used, flipped, flags, array_count;
static const struct fz_call *call;
static struct fz_array arrays[SLOTS];
static uint64_t hash;
static sigjmp_buf escape;

static uint64_t scramble(uint64_t x) {
  x = (x ^ x >> 31) * 0x9e3779b97f4a7c15u;
  x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9u;
  return x ^ x >> 32;
}

static uint64_t stream(int id) { return scramble((uint64_t)call->seed << 32 | (id + 1)); }

static void absorb(uint64_t bits) {
  hash = (hash ^ bits) * 0x9e3779b97f4a7c15u;
  hash ^= hash >> 32;
}

static char *block(long bytes, int id) {
  if (slots_used == SLOTS || bytes > SLOT_BYTES - CANARY_BYTES) siglongjmp(escape, TOO_LARGE);
  char *slot = arena + (2L * slots_used + 1) * SLOT_BYTES;
  int at_end = (stream(id) % 3 != 0) != flipped;
  char *start = at_end ? slot + SLOT_BYTES - bytes : slot;
  char *canary = canaries[slots_used++] = at_end ? start - CANARY_BYTES : start + bytes;
  memset(canary, CANARY, CANARY_BYTES);
  return start;
}

static int64_t integer(const struct fz_array *a, long index, uint64_t r) {
  int is_signed = a->kind != FZ_UNSIGNED;
  if (a->data == FZ_UNIT) return r & 1 ? 1 : -1;
  if (a->data == FZ_SORTED) return (index * 4 + (long)(r % 4)) * a->bound / (a->count * 4 - 1);
  if (a->data == FZ_INDEX) return call->mode == FZ_SKEWED && r % 8 ? a->bound / 2 : (r >> 8) % MAX(a->bound, 1);
  if (call->mode == FZ_SKEWED) return r % 16 ? call->seed % 2 : (r >> 8) % 5;
  if (call->mode == FZ_RISING) return index * 100 / a->count + r % 2;
  if (call->mode == FZ_SMALL || a->kind == FZ_FLOAT) return (int64_t)(r % 7) - 3 * is_signed;
  if (a->width < 2 || (!is_signed && a->width > 2)) return r;
  // Wider signed data stays small, or most calls would overflow and be rejected.
  if (call->mode == FZ_SPECIAL && r % MAX(a->count / 2, 4) == 0)
    return (INT64_MAX >> (64 - 8 * a->width)) ^ -(int64_t)(r >> 63);
  return (int64_t)(r % 201) - 100 * is_signed;
}

// Returns the bits of a double, so that this file may be built with -ffast-math.
static uint64_t real(const struct fz_array *a, long index, uint64_t r) {
  static const uint64_t special[] = {0x7ff8ull << 48, 0x7ff0ull << 48, 0xfff0ull << 48, 0x43bull << 52};
  double value = (int32_t)(r >> 32) * 0x1p-31;
  if (flags & FZ_WHOLE_NUMBERS || (call->mode != FZ_WIDE && call->mode != FZ_SPECIAL))
    value = integer(a, index, r);
  else if (a->data == FZ_UNIT)
    value = 1 + value / 64;
  else if (call->mode == FZ_SPECIAL && r % MAX(a->count / 2, 4) == 0)
    return special[r >> 62];
  else if (call->mode == FZ_SPECIAL && r % 3 != 0)
    return r >> 63 << 63;
  else if (call->mode == FZ_SPECIAL && call->seed % 3 != 0)  // One sign only, so that a zero is the extreme.
    value = call->seed % 3 == 1 ? fabs(value) : -fabs(value);
  memcpy(&r, &value, 8);
  return r;
}

static void fill(const struct fz_array *a) {
  uint64_t seed = stream(a->id);
  for (long i = 0; i < a->count; i++) {
    uint64_t r = scramble(seed + i), bits = a->kind == FZ_FLOAT ? real(a, i, r) : integer(a, i, r);
    if (a->kind == FZ_FLOAT && a->width == 4) {
      double wide;
      memcpy(&wide, &bits, 8);
      ((float *)a->at)[i] = wide;
    } else {
      memcpy(a->at + i * a->width, &bits, a->width);
    }
  }
}

static void absorb_array(const struct fz_array *a) {
  uint64_t sign = 1ull << (8 * a->width - 1), infinity = a->width == 4 ? 0x7f800000 : 0x7ffull << 52;
  for (long i = 0; i < a->count; i++) {
    uint64_t bits = 0;
    if (a->width == 8) memcpy(&bits, a->at + i * 8, 8);
    else if (a->width == 4) memcpy(&bits, a->at + i * 4, 4);
    else memcpy(&bits, a->at + i * a->width, a->width);
    if (a->kind == FZ_FLOAT && (bits & ~sign) > infinity) bits = infinity + 1;
    if (a->kind == FZ_FLOAT && bits == sign && flags & FZ_UNSIGNED_ZEROS) bits = 0;
    absorb(bits);
  }
}

void fz_place(struct fz_array *list, int count) {
  struct fz_array *first = NULL, *second = NULL;
  for (struct fz_array *a = list; a < list + count; a++) {
    a->count = MAX(a->count, 0);
    if (a->id == call->first) first = a;
    else if (a->id == call->second) second = a;
  }
  if (first && second) {
    long bytes = MAX(first->count, call->shift + second->count) * first->width;
    first->at = (char *)memset(block(bytes, first->id), 0, bytes);
    second->at = first->at + call->shift * first->width;
  }
  for (struct fz_array *a = list; a < list + count; a++) {
    if (!a->at) a->at = block(a->count * a->width, a->id);
    fill(a);
    arrays[array_count++] = *a;
  }
  errno = 0;
  feclearexcept(FE_ALL_EXCEPT);
}

void *fz_rows(const struct fz_array *a, long rows, long columns) {
  char **table = (char **)block(rows * sizeof *table, a->id);
  uint64_t r = stream(a->id) >> 8;
  for (long row = 0; row < rows; row++) table[row] = a->at + (r & 1 ? row : rows - 1 - row) * columns * a->width;
  if (rows && r & 2) SWAP(table[0], table[rows / 2]);
  if (rows && call->repeat_rows) table[(r >> 8) % rows] = table[(r >> 32) % rows];
  return table;
}

// The reference's temporaries. Their contents differ between its two runs, which exposes a read before a write.
void *fz_scratch(long bytes) { return memset(block(bytes, 0), flipped ? 0x41 : 0, bytes); }

double fz_scalar(int id, enum fz_kind kind) {
  uint64_t r = stream(SLOTS + id);
  if (kind == FZ_FLOAT && !(flags & FZ_WHOLE_NUMBERS)) return (int32_t)r * 0x1p-31;
  return (int)(r % 5) - (kind != FZ_UNSIGNED);
}

void fz_observe(void) { absorb(1); }
void fz_threw(void) { absorb(2); }
void __assert_fail(const char *text, const char *file, unsigned line, const char *function) {
  siglongjmp(escape, ASSERTED);
}
static void on_signal(int number) { siglongjmp(escape, number); }

// Describes the outcome in `word`, and returns whether the call ended properly.
static int run(const struct fz_program *program, int index, int seconds, char word[32]) {
  call = &program->calls[index];
  flags = program->flags;
  hash = slots_used = array_count = 0;
  struct itimerval limit = {{0, 0}, {seconds, 300000}}, off = {{0, 0}, {0, 0}};
  setitimer(ITIMER_VIRTUAL, &limit, NULL);
  int stop = sigsetjmp(escape, 1);
  if (stop == 0) program->drive(call);
  int error = errno, exceptions = flags & FZ_WHOLE_NUMBERS ? 0 : fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  // In C, ordering a NaN raises the invalid exception, although a scalar comparison of clang's does not.
  if (flags & FZ_ORDERS_VALUES && call->mode == FZ_SPECIAL) exceptions &= ~FE_INVALID;
  setitimer(ITIMER_VIRTUAL, &off, NULL);
  if (stop == SIGVTALRM) return strcpy(word, "hang"), 0;
  if (stop != 0 && stop != ASSERTED) return snprintf(word, 32, "signal-%d", stop), 0;
  for (int slot = 0; slot < slots_used; slot++)
    for (int i = 0; i < CANARY_BYTES; i++)
      if (canaries[slot][i] != (char)CANARY) return strcpy(word, "stray-store"), 0;
  absorb(stop);
  for (int i = 0; i < array_count; i++) absorb_array(&arrays[i]);
  return snprintf(word, 32, "%016llx:%d/%d", (unsigned long long)hash, error, exceptions), 1;
}

// A call is valid if it ends properly, and alike, with the guard pages at either end of each block.
static void vet(const struct fz_program *program, int index, char word[32]) {
  char other[32];
  flipped = 0;
  int valid = run(program, index, 0, word);
  flipped = 1;
  if (!valid || !run(program, index, 0, other) || strcmp(word, other) != 0) strcpy(word, "-");
}

static void prepare(void) {
  static char signal_stack[1 << 16];
  static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE, SIGABRT, SIGVTALRM};
  arena = (char *)mmap(NULL, (2L * SLOTS + 1) * SLOT_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (long slot = 0; slot < SLOTS; slot++)
    if (arena == MAP_FAILED || mprotect(arena + (2 * slot + 1) * SLOT_BYTES, SLOT_BYTES, PROT_READ | PROT_WRITE)) {
      perror("cannot map the arrays");
      exit(2);
    }
  stack_t stack = {.ss_sp = signal_stack, .ss_size = sizeof signal_stack};
  sigaltstack(&stack, NULL);
  struct sigaction action;
  memset(&action, 0, sizeof action);
  action.sa_handler = on_signal;
  action.sa_flags = SA_ONSTACK;
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) sigaction(signals[i], &action, NULL);
}

int main(int argc, char **argv) {
  int check = argc > 1 && strcmp(argv[1], "check") == 0;
  prepare();
  for (int p = 0; fz_programs[p].drive; p++) {
    long mask = !check && p + 1 < argc ? atol(argv[p + 1]) : -1;
    printf("%ld", fz_programs[p].seed);
    for (int index = 0; index < fz_programs[p].count; index++) {
      char word[32] = "-";
      if (check) vet(&fz_programs[p], index, word);
      else if (mask >> index & 1) run(&fz_programs[p], index, 1, word);
      printf(" %s", word);
    }
    printf("\n");
    fflush(stdout);
  }
  return 0;
}
