// group: nest
// Searches every code phase and Doppler bin of a baseband GPS block for the strongest spreading-code correlation.
#include "bench.h"

typedef struct {
  int8_t i, q;
} iq_sample;

KERNEL void acquire(const iq_sample *baseband, int bins, const int8_t *code, int chips, int64_t *peak, int *phase) {
  for (int bin = 0; bin < bins; bin++) {
    const iq_sample *x = baseband + bin * chips;
    peak[bin] = -1;
    for (int shift = 0; shift < chips; shift++) {
      int sum_i = 0, sum_q = 0;
      for (int n = 0; n < chips; n++) {
        int chip = code[(n + shift) % chips];
        sum_i += x[n].i * chip;
        sum_q += x[n].q * chip;
      }
      int64_t power = (int64_t)sum_i * sum_i + (int64_t)sum_q * sum_q;
      if (power > peak[bin]) {
        peak[bin] = power;
        phase[bin] = shift;
      }
    }
  }
}

int main(int argc, char **argv) {
  int bins = opaque(5), chips = opaque(1023);
  iq_sample *baseband = malloc(bins * chips * sizeof *baseband);
  int8_t *code = malloc(chips);
  for (int n = 0; n < chips; n++) code[n] = random_bits() % 2 ? 1 : -1;
  for (int n = 0; n < bins * chips; n++) {
    baseband[n].i = (int)(random_bits() % 15) - 7 + (n / chips == 2 ? code[(n + 317) % chips] : 0);
    baseband[n].q = (int)(random_bits() % 15) - 7;
  }
  int64_t *peak = malloc(bins * sizeof *peak);
  int *phase = malloc(bins * sizeof *phase);
  TIME((void)0, acquire(baseband, bins, code, chips, peak, phase));
  result_exact(peak, bins);
  result_exact(phase, bins);
}
