// group: nest
// Mean and variance of each channel over the batch and both image axes.
#include "bench.h"

KERNEL void channel_stats(const float *x, unsigned N, unsigned C, unsigned H, unsigned W,
                          float *mean, float *variance) {
  for (unsigned c = 0; c < C; c++) {
    double sum = 0, squares = 0;
    for (unsigned n = 0; n < N; n++)
      for (unsigned h = 0; h < H; h++)
        for (unsigned w = 0; w < W; w++) {
          float v = x[((n * C + c) * H + h) * W + w];
          sum += v;
          squares += v * v;
        }
    double m = sum / (N * H * W);
    mean[c] = m;
    variance[c] = squares / (N * H * W) - m * m;
  }
}

int main(int argc, char **argv) {
  unsigned N = opaque(50), C = opaque(93), H = opaque(28), W = opaque(28);
  float *x = random_f32(N * C * H * W), *mean = random_f32(C), *variance = random_f32(C);
  TIME((void)0, channel_stats(x, N, C, H, W, mean, variance));
  result_f32(mean, C);
  result_f32(variance, C);
}
