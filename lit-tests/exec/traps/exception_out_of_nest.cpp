// When an exception leaves the nest, destructors and handlers see exactly the updates made before the throw.
// RUN: %same %s
#include <stdexcept>
#include <stdio.h>
#include <vector>

#include "test.h"

struct Snapshot {
  unsigned &live, &copy;
  ~Snapshot() { copy = live; }
};

__attribute__((noinline))
void scale(std::vector<unsigned> &v, unsigned *__restrict total, unsigned &saved, int n) {
  unsigned visited = 0;
  Snapshot guard{visited, saved};
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      visited++;
      *total += v.at(i * n + j) *= 3;
    }
}

int main() {
  for (int n : {0, 1, 2, 23, 301})
    for (int missing : {0, 1, n / 2, n * n / 2}) {
      std::vector<unsigned> v(n * n > missing ? n * n - missing : 0);
      for (size_t i = 0; i < v.size(); i++) v[i] = mix(i);
      unsigned total = 0, saved = 0;
      bool thrown = false;
      try { scale(v, &total, saved, n); } catch (const std::out_of_range &) { thrown = true; }
      printf("%d %d %x %u %llx\n", n, thrown, total, saved, hash(v.data(), v.size() * sizeof(unsigned)));
    }
}
