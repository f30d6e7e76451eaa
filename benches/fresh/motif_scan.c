// group: nest
// Score of a position weight matrix at each offset of a DNA sequence, on the better strand.
#include "bench.h"

KERNEL void scan(const uint8_t *seq, size_t length, float (*pwm)[4], size_t width, float *score) {
  for (size_t pos = 0; pos + width <= length; pos++) {
    float forward = 0, reverse = 0;
    for (size_t k = 0; k < width; k++) {
      forward += pwm[k][seq[pos + k]];
      reverse += pwm[width - 1 - k][3 - seq[pos + k]];
    }
    score[pos] = forward > reverse ? forward : reverse;
  }
}

int main(int argc, char **argv) {
  size_t length = opaque(500009), width = opaque(19), n = length - width + 1;
  uint8_t *seq = random_u8(length, 4);
  float *pwm = random_f32(4 * width), *score = random_f32(n);
  TIME((void)0, scan(seq, length, (float (*)[4])pwm, width, score));
  result_f32(score, n);
}
