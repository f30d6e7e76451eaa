// group: stencil
// Savitzky-Golay smoothing of a set of spectra held as row pointers, repeating the end samples.
#include "bench.h"

KERNEL void savgol(double **in, double **out, int spectra, int bins, const double *coef, int half) {
  for (int s = 0; s < spectra; s++)
    for (int i = 0; i < bins; i++) {
      double acc = 0;
      for (int k = -half; k <= half; k++) {
        int j = i + k;
        if (j < 0) j = 0;
        if (j >= bins) j = bins - 1;
        acc += coef[k + half] * in[s][j];
      }
      out[s][i] = acc;
    }
}

int main(int argc, char **argv) {
  int spectra = opaque(220), bins = opaque(1557), m = opaque(10);
  double **in = malloc(spectra * sizeof *in), **out = malloc(spectra * sizeof *out);
  for (int s = 0; s < spectra; s++) in[s] = random_f64(bins), out[s] = calloc(bins, sizeof(double));
  double *coef = malloc((2 * m + 1) * sizeof *coef);
  for (int k = -m; k <= m; k++)
    coef[k + m] = 3.0 * (3 * m * m + 3 * m - 1 - 5 * k * k) / ((2 * m + 3) * (2 * m + 1) * (2 * m - 1));
  TIME((void)0, savgol(in, out, spectra, bins, coef, m));
  for (int s = 0; s < spectra; s++) result_f64(out[s], bins);
}
