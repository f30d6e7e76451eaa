// One small kernel for each feature, over the element type T. A name ends in the number of sizes that it uses.
// Each array has room for the product of any two sizes, and for a margin.
#include <stdlib.h>

#define KERNEL(name) void name(int n, int m, int p, const T *a, const T *b, T *out)

KERNEL(product_3) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      T sum = 0;
      for (int k = 0; k < p; k++) sum += a[i * p + k] * b[k * m + j];
      out[i * m + j] = sum;
    }
}

KERNEL(distances_3) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      T sum = 0;
      for (int k = 0; k < p; k++) sum += (a[i * p + k] - b[j * p + k]) * (a[i * p + k] - b[j * p + k]);
      out[i * m + j] = sum;
    }
}

KERNEL(matrix_vector_2) {
  for (int i = 0; i < n; i++) {
    T sum = 0;
    for (int j = 0; j < m; j++) sum += a[i * m + j] * b[j];
    out[i] = sum;
  }
}

KERNEL(column_sums_2) {
  for (int j = 0; j < m; j++) {
    T sum = 0;
    for (int i = 0; i < n; i++) sum += a[i * m + j];
    out[j] = sum;
  }
}

KERNEL(filter_2) {
  for (int i = 0; i < n; i++) {
    T sum = 0;
    for (int k = 0; k < m; k++) sum += a[i + k] * b[k];
    out[i] = sum;
  }
}

KERNEL(window_sum_2) {
  for (int i = 0; i < n; i++) {
    T sum = 0;
    for (int k = 0; k < m; k++) sum += a[i + k];
    out[i] = sum;
  }
}

KERNEL(window_max_2) {
  for (int i = 0; i < n; i++) {
    T most = a[i];
    for (int k = 1; k < m; k++) most = a[i + k] > most ? a[i + k] : most;
    out[i] = most;
  }
}

KERNEL(row_argmax_2) {
  for (int i = 0; i < n; i++) {
    T most = a[i * m];
    int at = 0;
    for (int j = 1; j < m; j++)
      if (a[i * m + j] > most) most = a[i * m + j], at = j;
    out[i] = at;
  }
}

KERNEL(row_scans_2) {
  for (int i = 0; i < n; i++) {
    T sum = 0;
    for (int j = 0; j < m; j++) out[i * m + j] = sum += a[i * m + j];
  }
}

KERNEL(blur_2) {
  T *across = malloc(sizeof(T) * (n + 2) * m);
  for (int i = 0; i < n + 2; i++)
    for (int j = 0; j < m; j++) across[i * m + j] = a[i * m + j] + a[i * m + j + 1] + a[i * m + j + 2];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) out[i * m + j] = across[i * m + j] + across[(i + 1) * m + j] + across[(i + 2) * m + j];
  free(across);
}

KERNEL(in_place_sweep_2) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++) out[i * m + j] = (out[(i - 1) * m + j] + out[i * m + j - 1] + a[i * m + j]) / 4;
}

KERNEL(time_steps_2) {
  T *other = out + (n + 1) * m;
  for (int t = 0; t < 8; t++) {
    for (int i = 1; i < n; i++)
      for (int j = 1; j < m; j++) other[i * m + j] = (out[(i - 1) * m + j] + out[i * m + j - 1] + a[i * m + j]) / 4;
    for (int i = 1; i < n; i++)
      for (int j = 1; j < m; j++) out[i * m + j] = (other[(i - 1) * m + j] + other[i * m + j - 1] + 1) / 4;
  }
}

KERNEL(argmax_1) {
  T most = a[0];
  int at = 0;
  for (int i = 1; i < n; i++)
    if (a[i] > most) most = a[i], at = i;
  out[0] = at;
}

KERNEL(scan_1) {
  T sum = 0;
  for (int i = 0; i < n; i++) out[i] = sum += a[i];
}

KERNEL(hash_1) {
  unsigned hash = 0;
  for (int i = 0; i < n; i++) hash = hash * 31 + (int)a[i];
  out[0] = hash >> 8;
}

KERNEL(histogram_1) {
  for (int i = 0; i < n; i++) out[((const unsigned char *)a)[i]] += 1;
}
