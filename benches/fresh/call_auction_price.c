// group: idiom
// Finds the price tick at which an opening auction matches the most shares, from cumulative demand and supply.
#include "bench.h"

enum side { BUY, SELL };

struct order {
  uint64_t id;
  int32_t tick, quantity;
  enum side side;
};

KERNEL int uncross(const struct order *orders, size_t count, int ticks, int64_t *demand, int64_t *supply,
                   int64_t *volume) {
  memset(demand, 0, ticks * sizeof *demand);
  memset(supply, 0, ticks * sizeof *supply);
  for (const struct order *o = orders; o != orders + count; o++) {
    if (o->side == BUY) demand[o->tick] += o->quantity;
    else supply[o->tick] += o->quantity;
  }
  for (int t = ticks - 2; t >= 0; t--) demand[t] += demand[t + 1];
  for (int t = 1; t < ticks; t++) supply[t] += supply[t - 1];
  int price = -1;
  *volume = 0;
  for (int t = 0; t < ticks; t++) {
    int64_t matched = demand[t] < supply[t] ? demand[t] : supply[t];
    if (matched > *volume) {
      *volume = matched;
      price = t;
    }
  }
  return price;
}

int main(int argc, char **argv) {
  size_t count = opaque(300000);
  int ticks = opaque(2000), price;
  struct order *orders = malloc(count * sizeof *orders);
  for (size_t i = 0; i < count; i++) {
    orders[i].id = i;
    orders[i].tick = 0;
    for (int k = 0; k < 4; k++) orders[i].tick += random_bits() % (ticks / 4);
    orders[i].quantity = 100 * (1 + random_bits() % 50);
    orders[i].side = random_bits() % 2 ? BUY : SELL;
  }
  int64_t *demand = malloc(ticks * sizeof *demand), *supply = malloc(ticks * sizeof *supply), volume;
  TIME((void)0, price = uncross(orders, count, ticks, demand, supply, &volume));
  result_exact(demand, ticks);
  result_exact(supply, ticks);
  result_exact(&volume, 1);
  result_exact(&price, 1);
}
