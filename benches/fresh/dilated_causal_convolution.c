// group: nest
// A dilated causal convolution layer over channel-major sequences, with bias and a rectifier.
#include "bench.h"

KERNEL void causal_conv(const float *x, const float *w, const float *bias, float *y, size_t cin, size_t cout,
                        size_t len, size_t taps, size_t dilation) {
  for (size_t o = 0; o < cout; o++)
    for (size_t t = 0; t < len; t++) {
      float acc = bias[o];
      for (size_t i = 0; i < cin; i++)
        for (size_t k = 0; k < taps; k++)
          if (t >= k * dilation) acc += w[(o * cin + i) * taps + k] * x[i * len + t - k * dilation];
      y[o * len + t] = acc > 0 ? acc : 0;
    }
}

int main(int argc, char **argv) {
  size_t cin = opaque(40), cout = opaque(48), len = opaque(1500), taps = opaque(3), dilation = opaque(8);
  float *x = random_f32(cin * len), *w = random_f32(cout * cin * taps), *bias = random_f32(cout);
  for (size_t i = 0; i < cout * cin * taps; i++) w[i] -= 0.5f;
  float *y = calloc(cout * len, sizeof *y);
  TIME((void)0, causal_conv(x, w, bias, y, cin, cout, len, taps, dilation));
  result_f32(y, cout * len);
}
