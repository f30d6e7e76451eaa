// group: idiom
// Prospective reserve of each term life policy: discounted expected death benefits less expected premiums.
#include "bench.h"
#include <math.h>

#define MAX_AGE 120

typedef struct {
  int age, term, sex;
  double sum_assured, premium;
} policy;

KERNEL double value_book(const policy *book, int count, double qx[][MAX_AGE], const double *forward, double *reserve) {
  double total = 0;
  for (int p = 0; p < count; p++) {
    double alive = 1, discount = 1, annuity = 0, assurance = 0;
    for (int year = 0; year < book[p].term; year++) {
      double q = qx[book[p].sex][book[p].age + year];
      annuity += alive * discount;
      discount /= 1 + forward[year];
      assurance += alive * q * discount;
      alive *= 1 - q;
    }
    reserve[p] = book[p].sum_assured * assurance - book[p].premium * annuity;
    total += reserve[p];
  }
  return total;
}

int main(int argc, char **argv) {
  int count = opaque(40000);
  double qx[2][MAX_AGE], *forward = random_f64(MAX_AGE), *reserve = malloc(count * sizeof *reserve), total;
  for (int age = 0; age < MAX_AGE; age++) {
    for (int sex = 0; sex < 2; sex++) qx[sex][age] = 1 - exp(-0.0004 - 0.00003 * pow(1.1, age - 4 * sex));
    forward[age] = 0.02 + 0.015 * forward[age];
  }
  policy *book = malloc(count * sizeof *book);
  for (int p = 0; p < count; p++) {
    book[p].age = 20 + random_bits() % 45;
    book[p].term = 5 + random_bits() % 36;
    book[p].sex = random_bits() % 2;
    book[p].sum_assured = 10000.0 * (5 + random_bits() % 45);
    book[p].premium = book[p].sum_assured * qx[book[p].sex][book[p].age];
  }
  TIME((void)0, total = value_book(book, count, qx, forward, reserve));
  result_f64(reserve, count);
  result_f64(&total, 1);
}
