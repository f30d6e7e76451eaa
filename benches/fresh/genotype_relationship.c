// group: nest
// Genomic relationship matrix from byte genotypes stored marker by marker.
#include "bench.h"

KERNEL void relationship(const uint8_t *geno, size_t markers, size_t people, const float *freq,
                         float *grm) {
  for (size_t a = 0; a < people; a++)
    for (size_t b = 0; b <= a; b++) {
      float sum = 0;
      for (size_t m = 0; m < markers; m++) {
        float p = freq[m];
        sum += (geno[m * people + a] - 2 * p) * (geno[m * people + b] - 2 * p) / (2 * p * (1 - p));
      }
      grm[a * people + b] = grm[b * people + a] = sum / markers;
    }
}

int main(int argc, char **argv) {
  size_t markers = opaque(1103), people = opaque(127);
  uint8_t *geno = random_u8(markers * people, 3);
  float *freq = random_f32(markers), *grm = random_f32(people * people);
  for (size_t m = 0; m < markers; m++) freq[m] = 0.1f + 0.8f * freq[m];
  TIME((void)0, relationship(geno, markers, people, freq, grm));
  result_f32(grm, people * people);
}
