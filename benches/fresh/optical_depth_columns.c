// group: reuse
// Light reaching each layer of an atmosphere, adding up all the layers above it again.
#include <math.h>

#include "bench.h"

KERNEL void transmit(int layers, int columns, float extinction[layers][columns],
                     const float thickness[layers], float light[layers][columns]) {
  for (int c = 0; c < columns; c++)
    for (int k = 0; k < layers; k++) {
      float tau = 0;
      for (int above = layers - 1; above > k; above--) tau += extinction[above][c] * thickness[above];
      light[k][c] = expf(-0.05f * tau);
    }
}

int main(int argc, char **argv) {
  int layers = opaque(137), columns = opaque(1201), n = layers * columns;
  float *extinction = random_f32(n), *thickness = random_f32(layers), *light = random_f32(n);
  TIME((void)0, transmit(layers, columns, (void *)extinction, thickness, (void *)light));
  result_f32(light, n);
}
