// group: nest
// Runs the selective scan of a state-space sequence model, with an input-dependent decay for every hidden state.
#include "bench.h"
#include <math.h>

typedef struct {
  int channels, states;
  float *a, *skip;
} ssm_layer;

KERNEL void selective_scan(const ssm_layer *layer, const float *x, const float *delta, const float *b, const float *c,
                           int length, float *hidden, float *y) {
  int channels = layer->channels, states = layer->states;
  for (int t = 0; t < length; t++)
    for (int d = 0; d < channels; d++) {
      float *h = hidden + d * states;
      float dt = delta[t * channels + d], input = x[t * channels + d], out = 0;
      for (int n = 0; n < states; n++) {
        h[n] = expf(dt * layer->a[d * states + n]) * h[n] + dt * b[t * states + n] * input;
        out += c[t * states + n] * h[n];
      }
      y[t * channels + d] = out + layer->skip[d] * input;
    }
}

int main(int argc, char **argv) {
  int length = opaque(192), channels = opaque(384), states = opaque(16);
  ssm_layer layer = {channels, states, random_f32(channels * states), NULL};
  layer.skip = random_f32(channels);
  for (int i = 0; i < channels * states; i++) layer.a[i] = -(1 + i % states + layer.a[i]);
  float *x = random_f32(length * channels), *delta = random_f32(length * channels);
  for (int i = 0; i < length * channels; i++) delta[i] = 0.001f + 0.05f * delta[i];
  float *b = random_f32(length * states), *c = random_f32(length * states);
  float *hidden = malloc(channels * states * sizeof *hidden), *y = malloc(length * channels * sizeof *y);
  TIME(memset(hidden, 0, channels * states * sizeof *hidden),
       selective_scan(&layer, x, delta, b, c, length, hidden, y));
  result_f32(y, length * channels);
  result_f32(hidden, channels * states);
}
