// group: idiom
// Bond energy and magnetisation of each stored configuration of a periodic cubic Ising lattice.
#include "bench.h"

KERNEL void measure(const int8_t *spin, int configs, int side, int *energy, int *magnet) {
  for (int c = 0; c < configs; c++, spin += side * side * side) {
    int e = 0, m = 0;
    for (int z = 0; z < side; z++)
      for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) {
          int xp = x + 1 == side ? 0 : x + 1, yp = y + 1 == side ? 0 : y + 1, zp = z + 1 == side ? 0 : z + 1;
          int s = spin[(z * side + y) * side + x];
          e -= s * (spin[(z * side + y) * side + xp] + spin[(z * side + yp) * side + x] +
                    spin[(zp * side + y) * side + x]);
          m += s;
        }
    energy[c] = e;
    magnet[c] = m;
  }
}

int main(int argc, char **argv) {
  int configs = opaque(50), side = opaque(48), n = configs * side * side * side;
  int8_t *spin = malloc(n);
  for (int i = 0; i < n; i++) spin[i] = random_bits() % 10 < 6 ? 1 : -1;
  int *energy = calloc(configs, sizeof *energy), *magnet = calloc(configs, sizeof *magnet);
  TIME((void)0, measure(spin, configs, side, energy, magnet));
  result_exact(energy, configs);
  result_exact(magnet, configs);
}
