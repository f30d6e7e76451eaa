// group: nest
// Mean-pools the embedding rows of each variable-length bag of feature ids, as in a recommendation model.
#include "bench.h"

KERNEL void embedding_bag(const float *table, int64_t dim, const int64_t *indices, const int64_t *offsets,
                          int64_t bags, float *output) {
  for (int64_t b = 0; b < bags; b++) {
    float *out = output + b * dim;
    for (int64_t d = 0; d < dim; d++) out[d] = 0;
    for (int64_t k = offsets[b]; k < offsets[b + 1]; k++) {
      const float *row = table + indices[k] * dim;
      for (int64_t d = 0; d < dim; d++) out[d] += row[d];
    }
    int64_t size = offsets[b + 1] - offsets[b];
    if (size > 0)
      for (int64_t d = 0; d < dim; d++) out[d] /= size;
  }
}

int main(int argc, char **argv) {
  int64_t vocabulary = opaque(20000), dim = opaque(64), bags = opaque(2048);
  int64_t *offsets = calloc(bags + 1, sizeof *offsets);
  for (int64_t b = 0; b < bags; b++) offsets[b + 1] = offsets[b] + random_bits() % 80;
  int64_t *indices = random_i64(offsets[bags], vocabulary);
  float *table = random_f32(vocabulary * dim), *output = malloc(bags * dim * sizeof *output);
  TIME((void)0, embedding_bag(table, dim, indices, offsets, bags, output));
  result_f32(output, bags * dim);
}
