// group: nest
// Gradients of a linear layer's inputs, weights and biases, accumulated in one nest.
#include "bench.h"

KERNEL void backward(size_t batch, size_t in, size_t out, const float *x, const float *w,
                     const float *dy, float *dx, float *dw, float *db) {
  memset(dx, 0, batch * in * sizeof *dx);
  memset(dw, 0, out * in * sizeof *dw);
  memset(db, 0, out * sizeof *db);
  for (size_t b = 0; b < batch; b++)
    for (size_t o = 0; o < out; o++) {
      float g = dy[b * out + o];
      db[o] += g;
      for (size_t i = 0; i < in; i++) {
        dw[o * in + i] += g * x[b * in + i];
        dx[b * in + i] += g * w[o * in + i];
      }
    }
}

int main(int argc, char **argv) {
  size_t batch = opaque(100), in = opaque(784), out = opaque(300);
  float *x = random_f32(batch * in), *w = random_f32(out * in), *dy = random_f32(batch * out);
  float *dx = random_f32(batch * in), *dw = random_f32(out * in), *db = random_f32(out);
  TIME((void)0, backward(batch, in, out, x, w, dy, dx, dw, db));
  result_f32(dx, batch * in);
  result_f32(dw, out * in);
  result_f32(db, out);
}
