// group: nest
// Rational resampling of interleaved 16-bit audio through a polyphase filter bank.
#include "bench.h"

typedef struct {
  int up, down, taps, channels;
  const int16_t *bank;
} Resampler;

KERNEL void resample(const Resampler *r, const int16_t *in, int16_t *out, int frames) {
  int phase = 0;
  for (int n = 0; n < frames; n++) {
    const int16_t *h = r->bank + phase * r->taps;
    for (int c = 0; c < r->channels; c++) {
      int32_t acc = 1 << 14;
      for (int k = 0; k < r->taps; k++) acc += h[k] * in[k * r->channels + c];
      acc >>= 15;
      *out++ = acc > 32767 ? 32767 : acc < -32768 ? -32768 : acc;
    }
    phase += r->down;
    in += phase / r->up * r->channels;
    phase %= r->up;
  }
}

int main(int argc, char **argv) {
  int frames = opaque(144001), up = opaque(160), taps = opaque(48), channels = opaque(2);
  Resampler r = {up, opaque(147), taps, channels, random_i16(up * taps, 1300)};
  int16_t *in = random_i16((frames + taps) * channels, 32768);
  int16_t *out = random_i16(frames * channels, 2);
  TIME((void)0, resample(&r, in, out, frames));
  result_exact(out, frames * channels);
}
