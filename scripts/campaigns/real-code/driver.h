// Shared by the drivers, which print a hash of each result for comparison between builds.
#pragma once
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define REQUIRE(condition) ((condition) ? (void)0 : (printf("line %d: failed: %s\n", __LINE__, #condition), exit(1)))

static inline uint32_t draw(uint32_t bound) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(state >> 33) % bound;
}

// Unoptimized, so that the plugin has no part in judging itself.
__attribute__((optnone, noinline)) static void report(const char *label, const void *data, size_t size) {
  uint64_t hash = 14695981039346656037u;
  for (size_t i = 0; i < size; i++) hash = (hash ^ ((const unsigned char *)data)[i]) * 1099511628211u;
  printf("%s %zu %016llx\n", label, size, (unsigned long long)hash);
}
