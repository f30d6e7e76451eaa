// group: reuse
// Insulation along a chromosome: the mean of the valid contacts in a square that slides beside the diagonal.
#include "bench.h"

KERNEL void insulation(int32_t *const *contacts, const uint8_t *valid, int bins, int reach, double *score) {
  for (int b = reach; b < bins - reach; b++) {
    long total = 0;
    int cells = 0;
    for (int i = b - reach; i < b; i++) {
      if (!valid[i]) continue;
      for (int j = b + 1; j <= b + reach; j++)
        if (valid[j]) {
          total += contacts[i][j];
          cells++;
        }
    }
    score[b] = cells ? (double)total / cells : 0;
  }
}

int main(int argc, char **argv) {
  int bins = opaque(2490), reach = opaque(40);
  int32_t **contacts = malloc(bins * sizeof *contacts);
  for (int i = 0; i < bins; i++) contacts[i] = random_i32(bins, 400);
  uint8_t *valid = malloc(bins);
  for (int i = 0; i < bins; i++) valid[i] = random_bits() % 25 != 0;
  double *score = calloc(bins, sizeof *score);
  TIME((void)0, insulation(contacts, valid, bins, reach, score));
  result_f64(score, bins);
}
