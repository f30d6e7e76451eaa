// group: idiom
// Score and end of the best contiguous segment of a sequence of signed scores.
#include "bench.h"

KERNEL int best_segment(const int16_t *score, int n, int *end) {
  int best = 0, running = 0, at = -1;
  for (int i = 0; i < n; i++) {
    running += score[i];
    if (running < 0) running = 0;
    if (running > best) {
      best = running;
      at = i;
    }
  }
  *end = at;
  return best;
}

int main(int argc, char **argv) {
  int n = opaque(6000011), best = 0, end = 0;
  int16_t *score = random_i16(n, 20);
  for (int i = 0; i < n; i++) score[i] -= 10;
  TIME((void)0, best = best_segment(score, n, &end));
  result_exact(&best, 1);
  result_exact(&end, 1);
}
