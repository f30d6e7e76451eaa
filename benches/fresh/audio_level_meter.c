// group: idiom
// Energy, peak, zero crossings and clipped samples of a recording, gathered into a struct.
#include "bench.h"

typedef struct {
  int64_t energy, peak, crossings, clipped;
} Meter;

KERNEL void measure(const int16_t *pcm, size_t n, Meter *m) {
  int previous = 0;
  for (const int16_t *end = pcm + n; pcm != end; pcm++) {
    int s = *pcm;
    m->energy += s * s;
    if (abs(s) > m->peak) m->peak = abs(s);
    if ((s < 0) != (previous < 0)) m->crossings++;
    if (abs(s) >= 16000) m->clipped++;
    previous = s;
  }
}

int main(int argc, char **argv) {
  size_t n = opaque(4410007);
  int16_t *pcm = random_i16(n, 32768);
  for (size_t i = 0; i < n; i++) pcm[i] -= 16384;
  Meter m;
  TIME(memset(&m, 0, sizeof m), measure(pcm, n, &m));
  result_exact(&m, 1);
}
