// group: nest
// Euclidean distance between every row of one table and every row of another, on matrix structs.
#include <math.h>

#include "bench.h"

typedef struct {
  size_t rows, cols;
  float *data;
} Matrix;

KERNEL void cdist(const Matrix *a, const Matrix *b, Matrix *out) {
  for (size_t i = 0; i < a->rows; i++)
    for (size_t j = 0; j < b->rows; j++) {
      float sum = 0;
      for (size_t k = 0; k < a->cols; k++) {
        float d = a->data[i * a->cols + k] - b->data[j * b->cols + k];
        sum += d * d;
      }
      out->data[i * out->cols + j] = sqrtf(sum);
    }
}

int main(int argc, char **argv) {
  size_t n = opaque(613), m = opaque(701), d = opaque(50);
  Matrix a = {n, d, random_f32(n * d)}, b = {m, d, random_f32(m * d)};
  Matrix out = {n, m, random_f32(n * m)};
  TIME((void)0, cdist(&a, &b, &out));
  result_f32(out.data, n * m);
}
