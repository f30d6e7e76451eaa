// group: nest
// Log likelihood of aligned sites on a binary tree, multiplying the children's partial likelihoods up to the root.
#include <math.h>

#include "bench.h"

typedef struct {
  double change[4][4];
  double (*partial)[4];
} Node;

KERNEL double prune(Node *tree, int inner, int sites, const double *frequency) {
  for (int n = inner - 1; n >= 0; n--) {
    const Node *left = &tree[2 * n + 1], *right = &tree[2 * n + 2];
    for (int s = 0; s < sites; s++)
      for (int a = 0; a < 4; a++) {
        double l = 0, r = 0;
        for (int b = 0; b < 4; b++) {
          l += left->change[a][b] * left->partial[s][b];
          r += right->change[a][b] * right->partial[s][b];
        }
        tree[n].partial[s][a] = l * r;
      }
  }
  double total = 0;
  for (int s = 0; s < sites; s++) {
    double site = 0;
    for (int a = 0; a < 4; a++) site += frequency[a] * tree[0].partial[s][a];
    total += log(site);
  }
  return total;
}

int main(int argc, char **argv) {
  int taxa = opaque(48), sites = opaque(11000), inner = taxa - 1, nodes = taxa + inner;
  Node *tree = malloc(nodes * sizeof *tree);
  double *branch = random_f64(nodes), frequency[4] = {0.25, 0.25, 0.25, 0.25}, total = 0;
  for (int n = 0; n < nodes; n++) {
    double other = 0.25 * (1 - exp(-0.05 - 0.5 * branch[n]));
    for (int a = 0; a < 4; a++)
      for (int b = 0; b < 4; b++) tree[n].change[a][b] = a == b ? 1 - 3 * other : other;
    tree[n].partial = calloc(sites, sizeof *tree[n].partial);
    if (n >= inner)
      for (int s = 0; s < sites; s++) tree[n].partial[s][random_bits() % 4] = 1;
  }
  TIME((void)0, total = prune(tree, inner, sites, frequency));
  result_f64(&total, 1);
  result_f64(tree[1].partial, 4 * sites);
}
