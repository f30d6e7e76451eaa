// group: idiom
// Site frequency spectrum and nucleotide diversity from a matrix of haplotypes with ancestral or derived alleles.
#include "bench.h"

KERNEL double frequency_spectrum(char **haplotypes, int nsam, int segsites, int *sfs) {
  double pi = 0;
  for (int k = 0; k <= nsam; k++) sfs[k] = 0;
  for (int site = 0; site < segsites; site++) {
    int derived = 0;
    for (int i = 0; i < nsam; i++)
      if (haplotypes[i][site] == '1') derived++;
    sfs[derived]++;
    pi += 2.0 * derived * (nsam - derived) / (nsam * (nsam - 1.0));
  }
  return pi;
}

int main(int argc, char **argv) {
  int nsam = opaque(198), segsites = opaque(15000);
  double *u = random_f64(segsites), pi;
  char **haplotypes = malloc(nsam * sizeof *haplotypes);
  for (int i = 0; i < nsam; i++) {
    haplotypes[i] = calloc(segsites + 1, 1);
    for (int s = 0; s < segsites; s++)
      haplotypes[i][s] = random_bits() / 2147483659.0 < u[s] * u[s] * u[s] ? '1' : '0';
  }
  int *sfs = malloc((nsam + 1) * sizeof *sfs);
  TIME((void)0, pi = frequency_spectrum(haplotypes, nsam, segsites, sfs));
  result_exact(sfs, nsam + 1);
  result_f64(&pi, 1);
}
