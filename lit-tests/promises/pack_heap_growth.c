// A sliding operand is not packed once for each (sample, tap) pair.
// RUN: clang -O2 -march=x86-64-v3 -w %s -o %t.plain -lm
// RUN: clang -O2 -march=x86-64-v3 -fpass-plugin=%plugin -w %s -o %t.polyfold -lm 2> %t.remarks
// RUN: not grep 'internal error' %t.remarks
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 10 %t.polyfold > %t.actual 2> %t.log
// RUN: llvm-nm %t.polyfold | grep "\.polyfold$"
// RUN: diff %t.expected %t.actual
// RUN: awk '{ print; exit $3 > 100 }' %t.log
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
__attribute__((noinline)) void apply_filter_bank(int signal_count, int filter_count, int length, int tap_count,
                                                 float *restrict output, const float *input, const float *taps) {
  for (int signal = 0; signal < signal_count; signal++)
    for (int filter = 0; filter < filter_count; filter++)
      for (int i = 0; i < length; i++) {
        float sum = 0;
        for (int k = 0; k < tap_count; k++) sum += input[signal * (length + tap_count) + i + k] * taps[filter * tap_count + k];
        output[(i * filter_count + filter) * signal_count + signal] = sum;
      }
}
int main(void) {
  volatile int signal_count = 24, filter_count = 8, length = 20000, tap_count = 512;
  int input_count = signal_count * (length + tap_count), output_count = length * filter_count * signal_count;
  float *input = malloc(input_count * sizeof(float)), *taps = malloc(filter_count * tap_count * sizeof(float));
  float *output = malloc(output_count * sizeof(float));
  for (int i = 0; i < input_count; i++) input[i] = i % 7;
  for (int i = 0; i < filter_count * tap_count; i++) taps[i] = i % 5;
  apply_filter_bank(signal_count, filter_count, length, tap_count, output, input, taps);
  double checksum = 0;
  for (int i = 0; i < output_count; i++) checksum += output[i];
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("%.0f\n", checksum);
  fprintf(stderr, "peak RSS %ld MiB\n", usage.ru_maxrss >> 10);
  free(input), free(taps), free(output);
}
