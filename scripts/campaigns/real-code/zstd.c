// Round trips at every level, with and without trained dictionaries.
#define ZDICT_STATIC_LINKING_ONLY
#include "driver.h"
#include <zdict.h>
#include <zstd.h>

enum { SIZE = 300000, SAMPLES = 200, SAMPLE = 500 };
static unsigned char input[SIZE], packed[2 * SIZE], unpacked[SIZE], dictionary[8192];

// Literals are skewed and drift, so that entropy coding and block splitting both pay.
static void fill(void) {
  for (int i = 0; i < SIZE;) {
    int distance = i > 100 && draw(3) ? 1 + draw(draw(2) ? i : 100) : 0;
    for (int left = 1 + draw(draw(20) ? 12 : 200); left && i < SIZE; left--, i++)
      input[i] = distance ? input[i - distance] : i / 70000 * 40 + draw(1 + draw(60));
  }
}

static void round_trip(int level, size_t size, size_t dictionary_size, int variant) {
  ZSTD_CCtx *encoder = ZSTD_createCCtx();
  ZSTD_DCtx *decoder = ZSTD_createDCtx();
  ZSTD_CCtx_setParameter(encoder, ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter(encoder, ZSTD_c_checksumFlag, 1);
  if (variant == 1) ZSTD_CCtx_setParameter(encoder, ZSTD_c_enableLongDistanceMatching, 1);
  if (variant == 2) ZSTD_CCtx_setParameter(encoder, ZSTD_c_targetCBlockSize, 2000);
  ZSTD_CCtx_loadDictionary(encoder, dictionary, dictionary_size);
  size_t length = ZSTD_compress2(encoder, packed, sizeof packed, input, size);
  REQUIRE(!ZSTD_isError(length));
  report("frame", packed, length);
  memset(unpacked, 0, SIZE);
  REQUIRE(ZSTD_decompress_usingDict(decoder, unpacked, SIZE, packed, length, dictionary, dictionary_size) == size);
  REQUIRE(!memcmp(input, unpacked, size));
  ZSTD_freeCCtx(encoder);
  ZSTD_freeDCtx(decoder);
}

static void try_dictionary(size_t size) {
  REQUIRE(!ZDICT_isError(size));
  report("dictionary", dictionary, size);
  for (int level = 1; level <= 19; level += 2) round_trip(level, 1 + draw(20000), size, 0);
}

int main(void) {
  fill();
  const size_t sizes[] = {0, 1, 33, 1000, 17001, SIZE};
  for (int level = -2; level <= 22; level++)
    for (int i = 0; i < COUNT(sizes); i++) round_trip(level, sizes[i], 0, draw(3));

  size_t lengths[SAMPLES];
  for (int i = 0; i < SAMPLES; i++) lengths[i] = SAMPLE;
  ZDICT_cover_params_t cover = {.k = 200, .d = 8};
  ZDICT_legacy_params_t legacy = {0};
  try_dictionary(ZDICT_trainFromBuffer(dictionary, sizeof dictionary, input, lengths, SAMPLES));
  try_dictionary(ZDICT_trainFromBuffer_cover(dictionary, sizeof dictionary, input, lengths, SAMPLES, cover));
  try_dictionary(ZDICT_trainFromBuffer_legacy(dictionary, sizeof dictionary, input, lengths, SAMPLES, legacy));
}
