// Arrays that nothing else can see shrink to the rows that are live; others keep every store.
// RUN: %same %s | FileCheck %s --implicit-check-not=shrank
#include "test.h"

KERNEL void blur(int n, int m, unsigned char *out, const unsigned char *in) {
  unsigned short *across = malloc(sizeof *across * n * m + 1);
  if (!across) return;
  for (int y = 0; y < n; y++)
    for (int x = 1; x < m - 1; x++) across[y * m + x] = in[y * m + x - 1] + 2 * in[y * m + x] + in[y * m + x + 1];
  // CHECK: :[[@LINE+1]]:{{.*}} fused producers with their consumers, shrank a local array to {{[0-9]+}} rows
  for (int y = 1; y < n - 1; y++)
    for (int x = 1; x < m - 1; x++)
      out[y * m + x] = (across[(y - 1) * m + x] + 2 * across[y * m + x] + across[(y + 1) * m + x]) >> 4;
  free(across);
}

KERNEL void two_temporaries(int n, double *out, const double *in) {
  double *slope = malloc(sizeof *slope * n + 1), *bend = malloc(sizeof *bend * n + 1);
  for (int i = 1; i < n; i++) slope[i] = in[i] - in[i - 1];
  for (int i = 2; i < n; i++) bend[i] = slope[i] - slope[i - 1];
  // CHECK: :[[@LINE+1]]:{{.*}} fused producers with their consumers, shrank a local array to 2112 elements
  for (int i = 4; i < n; i++) out[i] = bend[i] * bend[i - 2] + slope[i - 3];
  free(slope);
  free(bend);
}

KERNEL int edit_distance(int n, int m, const unsigned char *a, const unsigned char *b) {
  int cost[n + 1][m + 1];
  for (int i = 0; i <= n; i++) cost[i][0] = i;
  for (int j = 0; j <= m; j++) cost[0][j] = j;
  // CHECK: :[[@LINE+1]]:{{.*}} shrank a local array to {{[0-9]+}} rows
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) {
      int gap = MIN(cost[i - 1][j], cost[i][j - 1]) + 1, pair = cost[i - 1][j - 1] + ((a[i - 1] ^ b[j - 1]) & 1);
      cost[i][j] = MIN(gap, pair);
    }
  return cost[n][m];
}

KERNEL void from_the_bottom(int n, int m, unsigned *top, const unsigned *weight) {
  unsigned(*paths)[m + 1] = malloc(sizeof *paths * (n + 1));
  for (int j = 0; j <= m; j++) paths[n][j] = j;
  for (int i = n - 1; i >= 0; i--) {
    paths[i][m] = 1;
    for (int j = 0; j < m; j++) paths[i][j] = paths[i + 1][j] * weight[j] + paths[i + 1][j + 1];
  }
  // CHECK: :[[@LINE+1]]:{{.*}} shrank a local array to 2 rows
  for (int j = 0; j < m; j++) top[j] = paths[0][j] * 3;
  free(paths);
}

KERNEL void all_rows_live(int n, int m, double *out, const double *in) {
  double *copy = malloc(sizeof *copy * n * m + 1);
  for (int y = 0; y < n; y++)
    for (int x = 0; x < m; x++) copy[y * m + x] = in[y * m + x] * 3;
  for (int y = 0; y < n; y++)
    for (int x = 0; x < m; x++) out[y * m + x] = copy[y * m + x] - copy[(n - 1 - y) * m + x];
  free(copy);
}

KERNEL void seen_afterwards(int n, int m, double *out, const double *in) {
  double *copy = malloc(sizeof *copy * n * m + 1);
  for (int y = 0; y < n; y++)
    for (int x = 0; x < m; x++) copy[y * m + x] = in[y * m + x] * 3;
  for (int y = 1; y < n; y++)
    for (int x = 0; x < m; x++) out[y * m + x] = copy[y * m + x] - copy[(y - 1) * m + x];
  show_integer(hash(copy, sizeof *copy * n * m));
  free(copy);
}

// Each round reads what the one before has left.
KERNEL void kept_between_rounds(int n, int m, double *out, const double *in) {
  double *sum = malloc(sizeof *sum * n * m + 1);
  for (int round = 0; round < 3; round++) {
    for (int y = 0; y < n; y++)
      for (int x = 0; x < m; x++) sum[y * m + x] = in[y * m + x] + (round ? sum[y * m + x] : 0);
    for (int y = 1; y < n; y++)
      for (int x = 0; x < m; x++) out[y * m + x] += sum[y * m + x] - sum[(y - 1) * m + x];
    show_integer(round);
  }
  free(sum);
}

DRIVER void run(int n, int m, int p) {
  blur(n, m, new_bytes(n * m), new_bytes(n * m));
  two_temporaries(n * m * 3, new_doubles(n * m * 3), new_doubles(n * m * 3));
  show_integer(edit_distance(n, m, new_bytes(n), new_bytes(m)));
  from_the_bottom(n, m, new_unsigneds(m), new_unsigneds(m));
  all_rows_live(n, m, new_doubles(n * m), new_doubles(n * m));
  seen_afterwards(n, m, new_doubles(n * m), new_doubles(n * m));
  kept_between_rounds(n, m, new_doubles(n * m), new_doubles(n * m));
}

int main(void) { each_shape(run); }
