// group: nest
// Maximum and mean intensity projections of a 16-bit scan along its slice axis.
#include "bench.h"

KERNEL void project(const int16_t *volume, size_t nx, size_t ny, size_t nz, int16_t *brightest, float *average) {
  for (size_t y = 0; y < ny; y++)
    for (size_t x = 0; x < nx; x++) {
      const int16_t *voxel = volume + y * nx + x;
      int16_t peak = INT16_MIN;
      int32_t sum = 0;
      for (size_t z = 0; z < nz; z++) {
        int16_t v = voxel[z * nx * ny];
        if (v > peak) peak = v;
        sum += v;
      }
      brightest[y * nx + x] = peak;
      average[y * nx + x] = (float)sum / nz;
    }
}

int main(int argc, char **argv) {
  size_t nx = opaque(182), ny = opaque(218), nz = opaque(182);
  int16_t *volume = random_i16(nx * ny * nz, 4096), *brightest = calloc(nx * ny, sizeof *brightest);
  float *average = calloc(nx * ny, sizeof *average);
  TIME((void)0, project(volume, nx, ny, nz, brightest, average));
  result_exact(brightest, nx * ny);
  result_f32(average, nx * ny);
}
