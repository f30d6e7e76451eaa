#define INPUTS long n, unsigned *y, const unsigned *x

KERNEL void prefix(INPUTS) {
  for (long i = 0; i < n; i++) {
    y[i] = 0;
    for (long j = 0; j <= i; j++) y[i] += x[j];
  }
}

KERNEL void growing_window(INPUTS) {
  for (long i = 0; i < n; i++) {
    y[i] = 0;
    for (long j = i; j <= 2 * i; j++) y[i] += x[j];
  }
}

KERNEL void prefix_of_prefixes(INPUTS) {
  for (long i = 0; i < n; i++) {
    y[i] = 0;
    for (long j = 0; j <= i; j++)
      for (long k = 0; k <= i - j; k++) y[i] += x[k];
  }
}

KERNEL void distributed(INPUTS) {
  for (long i = 0; i < n; i++) {
    y[i] = 0;
    for (long j = 0; j <= i; j++)
      for (long k = 0; k <= i; k++) y[i] += x[i * n + k] * x[k * n + j];
  }
}

KERNEL void dependent(INPUTS) {
  for (long i = 0; i < n; i++) {
    unsigned sum = 0;
    for (long j = 0; j <= i; j++) sum += y[j];
    y[i + 1] = sum * 3 ^ x[i];
  }
}

KERNEL void suffix_maximum(INPUTS) {
  for (long i = 0; i < n; i++) {
    unsigned most = 0;
    for (long j = i; j < n; j++) most = MAX(most, x[j]);
    y[i] = most;
  }
}

KERNEL void window_minimum(INPUTS) {
  for (long i = 0; i < n; i++) {
    unsigned least = -1;
    for (long j = 0; j < n; j++) least = MIN(least, x[i + j]);
    y[i] = least;
  }
}

KERNEL void growing_maximum(INPUTS) {
  for (long i = 0; i < n; i++) {
    unsigned most = 0;
    for (long j = i; j <= 2 * i; j++) most = MAX(most, x[j]);
    y[i] = most;
  }
}

KERNEL void scattered(INPUTS) {
  for (long j = 0; j < n; j++)
    for (long i = j; i < n; i++) y[i] ^= x[j];
}

static void (*const examples[])(INPUTS) = {prefix,         growing_window, prefix_of_prefixes, distributed, dependent,
                                           suffix_maximum, window_minimum, growing_maximum,    scattered};
enum { EXAMPLES = sizeof examples / sizeof *examples };
