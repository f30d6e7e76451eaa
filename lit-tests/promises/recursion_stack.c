// The fast path does not enlarge the frame of a recursive function.
// RUN: clang -O2 -march=x86-64-v3 -w %s -o %t.plain -lm
// RUN: clang -O2 -march=x86-64-v3 -fpass-plugin=%plugin -w %s -o %t.polyfold -lm 2> %t.remarks
// RUN: not grep 'internal error' %t.remarks
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 10 %t.polyfold > %t.actual 2> %t.log
// RUN: llvm-nm %t.polyfold | grep "\.polyfold$"
// RUN: diff %t.expected %t.actual
#include <stdio.h>
#include <stdint.h>
static unsigned char text[4096];
struct node { struct node *next; int length; };
static struct node nodes[20000];
uint64_t hash_list(const struct node *node) {
  if (!node) return 0;
  uint64_t hash = hash_list(node->next);
  for (int i = 0; i < node->length; i++) hash = hash * 31 + text[i];
  return hash;
}
int main(void) {
  for (int i = 0; i < 4096; i++) text[i] = i * 7;
  for (int i = 0; i < 20000; i++) nodes[i] = (struct node){i + 1 < 20000 ? &nodes[i + 1] : 0, 5 + i % 8};
  printf("%llx\n", (unsigned long long)hash_list(nodes));
}
