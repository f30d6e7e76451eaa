// group: idiom
// One-way analysis of variance: group means, the between and within sums of squares, and the F statistic.
#include "bench.h"

typedef struct {
  double between, within, f;
} anova_table;

KERNEL anova_table anova(const double *y, const int *group, size_t n, int levels, double *mean, size_t *count) {
  anova_table table = {0, 0, 0};
  double total = 0;
  for (int g = 0; g < levels; g++) {
    mean[g] = 0;
    count[g] = 0;
  }
  for (size_t i = 0; i < n; i++) {
    mean[group[i]] += y[i];
    count[group[i]]++;
    total += y[i];
  }
  for (int g = 0; g < levels; g++) {
    if (count[g]) mean[g] /= count[g];
    table.between += count[g] * (mean[g] - total / n) * (mean[g] - total / n);
  }
  for (size_t i = 0; i < n; i++) {
    double residual = y[i] - mean[group[i]];
    table.within += residual * residual;
  }
  table.f = (table.between / (levels - 1)) / (table.within / (n - levels));
  return table;
}

int main(int argc, char **argv) {
  size_t n = opaque(500000);
  int levels = opaque(6), *group = random_i32(n, levels);
  double *y = random_f64(n), *mean = malloc(levels * sizeof *mean);
  for (size_t i = 0; i < n; i++) y[i] += 0.1 * group[i];
  size_t *count = malloc(levels * sizeof *count);
  anova_table table;
  TIME((void)0, table = anova(y, group, n, levels, mean, count));
  result_f64(&table, 3);
  result_f64(mean, levels);
  result_exact(count, levels);
}
