// group: idiom
// Weighted Fitch parsimony score of a tree, merging the nucleotide sets of each node's children at every site.
#include "bench.h"

typedef struct node {
  struct node *left, *right;
  unsigned char *states;
} node;

KERNEL long parsimony(node *postorder, int internal, int sites, const int *weight) {
  long score = 0;
  for (node *n = postorder; n < postorder + internal; n++)
    for (int s = 0; s < sites; s++) {
      unsigned char shared = n->left->states[s] & n->right->states[s];
      if (shared) {
        n->states[s] = shared;
      } else {
        n->states[s] = n->left->states[s] | n->right->states[s];
        score += weight[s];
      }
    }
  return score;
}

int main(int argc, char **argv) {
  int taxa = opaque(220), sites = opaque(5300), *weight = random_i32(sites, 6);
  unsigned char *ancestor = random_u8(sites, 4);
  for (int s = 0; s < sites; s++) weight[s]++;
  node *tree = calloc(2 * taxa - 1, sizeof *tree);
  for (int i = 0; i < 2 * taxa - 1; i++) {
    tree[i].states = calloc(sites, 1);
    if (i < taxa) {
      for (int s = 0; s < sites; s++) tree[i].states[s] = 1 << (random_bits() % 8 ? ancestor[s] : random_bits() % 4);
    } else {
      tree[i].left = &tree[2 * (i - taxa)];
      tree[i].right = &tree[2 * (i - taxa) + 1];
    }
  }
  long score;
  TIME((void)0, score = parsimony(tree + taxa, taxa - 1, sites, weight));
  result_exact(&score, 1);
  result_exact(tree[2 * taxa - 2].states, sites);
}
