// A histogram in a SIGALRM handler gets scratch space while the main loop is inside the allocator.
// RUN: clang -O2 -march=x86-64-v3 -w %s -o %t.plain -lm
// RUN: clang -O2 -march=x86-64-v3 -fpass-plugin=%plugin -w %s -o %t.polyfold -lm 2> %t.remarks
// RUN: not grep 'internal error' %t.remarks
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 10 %t.polyfold > %t.actual 2> %t.log
// RUN: llvm-nm %t.polyfold | grep "\.polyfold$"
// RUN: diff %t.expected %t.actual
#include <stdio.h>
#include <stdlib.h>
#include <signal.h>
#include <sys/time.h>
#include <pthread.h>
enum { SIZE = 4 << 12 };
static unsigned char samples[SIZE];
static unsigned bins[256];
static volatile sig_atomic_t tick_count;
static volatile int sample_count = SIZE;
static void handle_alarm(int signal_number) {
  int n = sample_count;
  for (int i = 0; i < n; i++) bins[samples[i]]++;
  tick_count++;
}
static void *return_argument(void *argument) { return argument; }
int main(void) {
  /* glibc locks its arena only once the process has had a second thread. */
  pthread_t thread; pthread_create(&thread, 0, return_argument, 0); pthread_join(thread, 0);
  for (int i = 0; i < SIZE; i++) samples[i] = i * 7;
  signal(SIGALRM, handle_alarm);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, 0);
  void *volatile blocks[16] = {0};
  for (unsigned i = 0; tick_count < 300; i++) { free(blocks[i % 16]); blocks[i % 16] = malloc(2000 + i % 5000); }
  setitimer(ITIMER_REAL, &(struct itimerval){0}, 0);
  for (int i = 0; i < 16; i++) free(blocks[i]);
  printf("%d\n", bins[0] == tick_count * 64);
}
