// group: stencil
// Exact null distribution function of the Wilcoxon rank-sum statistic, by counting subsets of ranks by size and sum.
#include "bench.h"

KERNEL void rank_sum_cdf(int m, int total, int max_sum, double **ways, double *cdf) {
  for (int k = 0; k <= m; k++)
    for (int s = 0; s <= max_sum; s++) ways[k][s] = 0;
  ways[0][0] = 1;
  for (int rank = 1; rank <= total; rank++)
    for (int k = rank < m ? rank : m; k >= 1; k--)
      for (int s = max_sum; s >= rank; s--) ways[k][s] += ways[k - 1][s - rank];
  double running = 0;
  for (int s = 0; s <= max_sum; s++) {
    running += ways[m][s];
    cdf[s] = running;
  }
  for (int s = 0; s <= max_sum; s++) cdf[s] /= running;
}

int main(int argc, char **argv) {
  int m = opaque(38), n = opaque(47), max_sum = m * n + m * (m + 1) / 2;
  double **ways = malloc((m + 1) * sizeof *ways), *cdf = malloc((max_sum + 1) * sizeof *cdf);
  for (int k = 0; k <= m; k++) ways[k] = malloc((max_sum + 1) * sizeof **ways);
  TIME((void)0, rank_sum_cdf(m, m + n, max_sum, ways, cdf));
  result_f64(cdf, max_sum + 1);
}
