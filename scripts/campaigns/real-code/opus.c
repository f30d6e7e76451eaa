// Encodes and decodes a synthetic voice in every mode, with lost packets.
#include "driver.h"
#include <math.h>
#include <opus.h>

enum { LONGEST = 2 * 2880, PACKETS = 25 };

static void stream(int rate, int channels, int application, int bitrate) {
  const int quarter_frames[] = {1, 2, 4, 8, 8, 16, 24};
  int error, length = rate / 400 * quarter_frames[draw(COUNT(quarter_frames))];
  OpusEncoder *encoder = opus_encoder_create(rate, channels, application, &error);
  OpusDecoder *decoder = opus_decoder_create(rate, channels, &error);
  REQUIRE(encoder && decoder);
  // The control macros evaluate their argument twice.
  int complexity = draw(11), vbr = draw(2), fec = draw(2);
  opus_encoder_ctl(encoder, OPUS_SET_BITRATE(bitrate));
  opus_encoder_ctl(encoder, OPUS_SET_COMPLEXITY(complexity));
  opus_encoder_ctl(encoder, OPUS_SET_VBR(vbr));
  opus_encoder_ctl(encoder, OPUS_SET_INBAND_FEC(fec));
  opus_encoder_ctl(encoder, OPUS_SET_PACKET_LOSS_PERC(fec * 15));
  double phase = 0;
  for (int p = 0; p < PACKETS; p++) {
    float input[LONGEST], output[LONGEST];
    unsigned char packet[4000];
    for (int i = 0; i < length * channels; i++) {
      phase = fmod(phase + (120.0 + 3 * p) / rate / channels, 1);
      input[i] = (p % 11 < 8) * (phase - 0.5) / (1 + i % channels) + (draw(2001) / 1e3 - 1) * (p % 9 == 8 ? 0.4 : 0.01);
    }
    int size = opus_encode_float(encoder, input, length, packet, sizeof packet), lost = !draw(6);
    REQUIRE(size > 0);
    report("packet", packet, size);
    REQUIRE(opus_decode_float(decoder, lost ? NULL : packet, lost ? 0 : size, output, length, 0) == length);
    report("sound", output, length * channels * sizeof *output);
  }
  opus_encoder_destroy(encoder);
  opus_decoder_destroy(decoder);
}

int main(void) {
  const int rates[] = {8000, 12000, 16000, 24000, 48000}, bitrates[] = {7000, 16000, 32000, 128000};
  const int applications[] = {OPUS_APPLICATION_VOIP, OPUS_APPLICATION_AUDIO, OPUS_APPLICATION_RESTRICTED_LOWDELAY};
  for (int r = 0; r < COUNT(rates); r++)
    for (int a = 0; a < COUNT(applications); a++)
      for (int b = 0; b < COUNT(bitrates); b++)
        for (int channels = 1; channels <= 2; channels++) stream(rates[r], channels, applications[a], bitrates[b]);
}
