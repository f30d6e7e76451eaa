// group: reuse
// Mean Kyte-Doolittle hydropathy in a window centred on each residue, and the number of membrane-like positions.
#include "bench.h"

static const float scale[26] = {
    ['A' - 'A'] = 1.8f,  ['C' - 'A'] = 2.5f,  ['D' - 'A'] = -3.5f, ['E' - 'A'] = -3.5f, ['F' - 'A'] = 2.8f,
    ['G' - 'A'] = -0.4f, ['H' - 'A'] = -3.2f, ['I' - 'A'] = 4.5f,  ['K' - 'A'] = -3.9f, ['L' - 'A'] = 3.8f,
    ['M' - 'A'] = 1.9f,  ['N' - 'A'] = -3.5f, ['P' - 'A'] = -1.6f, ['Q' - 'A'] = -3.5f, ['R' - 'A'] = -4.5f,
    ['S' - 'A'] = -0.8f, ['T' - 'A'] = -0.7f, ['V' - 'A'] = 4.2f,  ['W' - 'A'] = -0.9f, ['Y' - 'A'] = -1.3f};

KERNEL int hydropathy(const char *protein, int half, float cutoff, float *profile) {
  int len = strlen(protein), buried = 0;
  for (int i = half; i < len - half; i++) {
    float sum = 0;
    for (const char *p = protein + i - half; p <= protein + i + half; p++) sum += scale[*p - 'A'];
    profile[i] = sum / (2 * half + 1);
    buried += profile[i] > cutoff;
  }
  return buried;
}

int main(int argc, char **argv) {
  int n = opaque(500000), half = opaque(9), buried = 0;
  char *protein = calloc(n + 1, 1);
  for (int i = 0; i < n; i++) protein[i] = "ACDEFGHIKLMNPQRSTVWY"[random_bits() % 20];
  float *profile = calloc(n, sizeof *profile);
  TIME((void)0, buried = hydropathy(protein, half, 1.603f, profile));
  result_f32(profile, n);
  result_exact(&buried, 1);
}
