// A loop bound that lives in memory must be re-read when the loop's own stores shrink or grow it.
// RUN: %same %s
#include <stdio.h>
#include <string.h>

__attribute__((noinline))
void fill(int *a, const int *rows, const int *cols, int value) {
  for (int i = 0; i < *rows; i++)
    for (int j = 0; j < *cols; j++) a[i * 300 + j] = value;
}

static int buf[300 * 300 + 2];
int main(void) {
  int sizes[] = {-1, 0, 1, 19, 280}, values[] = {0, 7, 299};
  int spots[][2] = {{90000, 90001}, {305, 90001}, {90000, 610}, {0, 1}};
  for (int s = 0; s < 5; s++)
    for (int p = 0; p < 4; p++) {
      for (int v = 0; v < 3; v++) {
        unsigned sum = 0;
        memset(buf, 0xff, sizeof buf);
        buf[spots[p][0]] = buf[spots[p][1]] = sizes[s];
        fill(buf, buf + spots[p][0], buf + spots[p][1], values[v]);
        for (unsigned i = 0; i < 90002; i++) sum += buf[i] * (2 * i + 1);
        printf("%x ", sum);
      }
      printf("%d %d\n", sizes[s], p);
    }
}
