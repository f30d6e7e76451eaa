// group: nest
// Strided depthwise convolution with channels last, followed by a rectifier capped at six.
#include "bench.h"

KERNEL void depthwise(const float *in, int h, int w, int channels, const float *filter, int k,
                      int stride, const float *bias, float *out) {
  int oh = (h - k) / stride + 1, ow = (w - k) / stride + 1;
  for (int y = 0; y < oh; y++)
    for (int x = 0; x < ow; x++)
      for (int c = 0; c < channels; c++) {
        float acc = bias[c];
        for (int fy = 0; fy < k; fy++)
          for (int fx = 0; fx < k; fx++)
            acc += in[((y * stride + fy) * w + x * stride + fx) * channels + c] *
                   filter[(fy * k + fx) * channels + c];
        out[(y * ow + x) * channels + c] = acc < 0 ? 0 : acc > 6 ? 6 : acc;
      }
}

int main(int argc, char **argv) {
  int h = opaque(115), w = opaque(115), c = opaque(120), k = opaque(5), stride = opaque(2);
  int n = ((h - k) / stride + 1) * ((w - k) / stride + 1) * c;
  float *in = random_f32(h * w * c), *filter = random_f32(k * k * c), *bias = random_f32(c);
  float *out = random_f32(n);
  for (int i = 0; i < k * k * c; i++) filter[i] -= 0.3f;
  TIME((void)0, depthwise(in, h, w, c, filter, k, stride, bias, out));
  result_f32(out, n);
}
