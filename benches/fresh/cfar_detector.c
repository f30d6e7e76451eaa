// group: reuse
// Radar cells that exceed the mean of the training cells on both sides of a guard gap.
#include "bench.h"

KERNEL void cfar(const int32_t *power, int pulses, int cells, int train, int guard, uint8_t *hit) {
  for (int p = 0; p < pulses; p++, power += cells, hit += cells)
    for (int i = train + guard; i < cells - train - guard; i++) {
      int32_t noise = 0;
      for (int k = 1; k <= train; k++) noise += power[i - guard - k] + power[i + guard + k];
      hit[i] = power[i] * 4 * train > 3 * noise;
    }
}

int main(int argc, char **argv) {
  int pulses = opaque(191), cells = opaque(4001), train = opaque(36), guard = opaque(3);
  int32_t *power = random_i32(pulses * cells, 60000);
  uint8_t *hit = calloc(pulses, cells);
  TIME((void)0, cfar(power, pulses, cells, train, guard, hit));
  result_exact(hit, pulses * cells);
}
