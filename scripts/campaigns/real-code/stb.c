// Round trips of images, texture compression, glyphs of the font in argv[1], and the Vorbis file in argv[2].
#define STB_VORBIS_HEADER_ONLY
#include "driver.h"
#include <stb_dxt.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stb_truetype.h>
#include <stb_vorbis.h>

enum { SIDE = 131, CELLS = SIDE * SIDE * 4 };
static unsigned char pixels[CELLS], file[1 << 21];
static int file_size;

static void append(void *unused, void *data, int size) {
  REQUIRE(file_size + size <= sizeof file);
  memcpy(file + file_size, data, size);
  file_size += size;
}

// Decodes and then empties `file`, which should give `pixels` again if read with `exact` channels.
static void decode(int exact) {
  report("file", file, file_size);
  for (int channels = 1; channels <= 4; channels++) {
    int w, h, stored;
    stbi_set_flip_vertically_on_load(channels != exact);
    unsigned char *narrow = stbi_load_from_memory(file, file_size, &w, &h, &stored, channels);
    stbi_us *wide = stbi_load_16_from_memory(file, file_size, &w, &h, &stored, channels);
    float *real = stbi_loadf_from_memory(file, file_size, &w, &h, &stored, channels);
    REQUIRE(narrow && wide && real);
    REQUIRE(channels != exact || !memcmp(narrow, pixels, w * h * channels));
    report("8 bits", narrow, w * h * channels);
    report("16 bits", wide, w * h * channels * sizeof *wide);
    report("floats", real, w * h * channels * sizeof *real);
    free(narrow), free(wide), free(real);
  }
  file_size = 0;
}

static void images(int w, int h, int channels) {
  static float radiance[CELLS];
  for (int i = 0; i < w * h * channels; i++) {
    pixels[i] = i / channels % w * (1 + i % channels) + i / channels / w * 2 + draw(1 + i / 50 % 3 * 9);
    radiance[i] = pixels[i] / 100.0f;
  }
  for (stbi_write_force_png_filter = -1; stbi_write_force_png_filter < 5; stbi_write_force_png_filter++) {
    REQUIRE(stbi_write_png_to_func(append, NULL, w, h, channels, pixels, 0));
    decode(channels);
  }
  REQUIRE(stbi_write_tga_to_func(append, NULL, w, h, channels, pixels));
  decode(channels);
  REQUIRE(stbi_write_bmp_to_func(append, NULL, w, h, channels, pixels));
  decode(channels == 3 ? 3 : 0);
  REQUIRE(stbi_write_hdr_to_func(append, NULL, w, h, channels, radiance));
  decode(0);
  for (int quality = 35; quality < 100; quality += 60) {
    REQUIRE(stbi_write_jpg_to_func(append, NULL, w, h, channels, pixels, quality));
    decode(0);
  }
}

static void textures(void) {
  for (int i = 0; i < 500; i++) {
    unsigned char blocks[32];
    stb_compress_dxt_block(blocks, pixels + 64 * i, 1, i % 2 ? STB_DXT_HIGHQUAL : STB_DXT_NORMAL);
    stb_compress_bc5_block(blocks + 16, pixels + 64 * i);
    report("blocks", blocks, sizeof blocks);
  }
}

static void glyphs(const char *path) {
  FILE *stream = fopen(path, "rb");
  stbtt_fontinfo font;
  REQUIRE(stream && fread(file, 1, sizeof file, stream) && stbtt_InitFont(&font, file, 0));
  fclose(stream);
  for (int code = '!'; code < 256; code++) {
    int w = 0, h = 0, x, y;
    float scale = stbtt_ScaleForPixelHeight(&font, 5 + draw(150));
    unsigned char *bitmap = stbtt_GetCodepointBitmap(&font, scale, scale, code, &w, &h, &x, &y);
    if (bitmap) report("glyph", bitmap, w * h);
    free(bitmap);
    bitmap = stbtt_GetCodepointSDF(&font, scale / 4, code, 3, 128, 30, &w, &h, &x, &y);
    if (bitmap) report("distances", bitmap, w * h);
    free(bitmap);
  }
  for (int oversampling = 1; oversampling <= 6; oversampling++) {
    static unsigned char atlas[1024 * 1024];
    stbtt_pack_context packer;
    stbtt_packedchar places[95];
    REQUIRE(stbtt_PackBegin(&packer, atlas, 1024, 1024, 0, 1, NULL));
    stbtt_PackSetOversampling(&packer, oversampling, 7 - oversampling);
    REQUIRE(stbtt_PackFontRange(&packer, file, 0, 20, ' ', COUNT(places), places));
    stbtt_PackEnd(&packer);
    report("atlas", atlas, sizeof atlas);
  }
}

static void sound(const char *path) {
  stb_vorbis *decoder = stb_vorbis_open_filename(path, NULL, NULL);
  REQUIRE(decoder);
  float real[2000];
  for (int count; (count = stb_vorbis_get_samples_float_interleaved(decoder, 2, real, COUNT(real)));)
    report("sound", real, 2 * count * sizeof *real);
  short whole[2000], *mono = whole;
  REQUIRE(stb_vorbis_seek(decoder, 1000));
  for (int count; (count = stb_vorbis_get_samples_short_interleaved(decoder, 2, whole, COUNT(whole)));)
    report("stereo", whole, 2 * count * sizeof *whole);
  REQUIRE(stb_vorbis_seek_start(decoder));
  for (int count; (count = stb_vorbis_get_samples_short(decoder, 1, &mono, COUNT(whole)));)
    report("mono", whole, count * sizeof *whole);
  stb_vorbis_close(decoder);
}

int main(int argc, char **argv) {
  REQUIRE(argc == 3);
  const int sides[] = {1, 7, 32, SIDE};
  for (int i = 0; i < COUNT(sides); i++)
    for (int j = 0; j < COUNT(sides); j++)
      for (int channels = 1; channels <= 4; channels++) images(sides[i], sides[j], channels);
  textures();
  glyphs(argv[1]);
  sound(argv[2]);
}
