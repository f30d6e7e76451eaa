// group: idiom
// Waiting times in a single-server queue by Lindley's recursion: their mean, their maximum and the late customers.
#include "bench.h"
#include <math.h>

struct queue_stats {
  double mean_wait, max_wait;
  long late;
};

KERNEL void run_queue(const double *gap, const double *service, long customers, double target,
                      struct queue_stats *stats) {
  double wait = 0, total = 0;
  stats->max_wait = 0;
  stats->late = 0;
  for (long i = 1; i < customers; i++) {
    wait = fmax(0, wait + service[i - 1] - gap[i]);
    total += wait;
    if (wait > stats->max_wait) stats->max_wait = wait;
    if (wait > target) stats->late++;
  }
  stats->mean_wait = total / customers;
}

int main(int argc, char **argv) {
  long customers = opaque(500000);
  double *gap = random_f64(customers), *service = random_f64(customers);
  for (long i = 0; i < customers; i++) {
    gap[i] = -log(1 - gap[i]);
    service[i] = 0.35 + service[i];
  }
  struct queue_stats stats;
  TIME((void)0, run_queue(gap, service, customers, 5.0, &stats));
  result_f64(&stats.mean_wait, 1);
  result_f64(&stats.max_wait, 1);
  result_exact(&stats.late, 1);
}
