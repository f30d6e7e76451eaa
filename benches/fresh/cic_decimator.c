// group: idiom
// Decimates a stream of ADC samples with a fourth-order cascaded integrator-comb filter in modular arithmetic.
#include "bench.h"

#define ORDER 4

typedef struct {
  uint32_t integrator[ORDER], comb[ORDER];
  int rate, shift;
} cic_state;

KERNEL void cic_decimate(cic_state *cic, const int16_t *in, int16_t *out, size_t outputs) {
  while (outputs--) {
    for (int r = 0; r < cic->rate; r++) {
      cic->integrator[0] += *in++;
      for (int s = 1; s < ORDER; s++) cic->integrator[s] += cic->integrator[s - 1];
    }
    uint32_t value = cic->integrator[ORDER - 1];
    for (int s = 0; s < ORDER; s++) {
      uint32_t delayed = cic->comb[s];
      cic->comb[s] = value;
      value -= delayed;
    }
    *out++ = (int16_t)((int32_t)value >> cic->shift);
  }
}

int main(int argc, char **argv) {
  size_t outputs = opaque(48000);
  cic_state start = {.rate = opaque(32), .shift = opaque(16)}, cic;
  int16_t *in = random_i16(outputs * start.rate, 4096), *out = malloc(outputs * sizeof *out);
  for (size_t i = 0; i < outputs * start.rate; i++) in[i] -= 2048;
  TIME(cic = start, cic_decimate(&cic, in, out, outputs));
  result_exact(out, outputs);
  result_exact(cic.integrator, ORDER);
  result_exact(cic.comb, ORDER);
}
