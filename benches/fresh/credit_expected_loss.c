// group: idiom
// Expected loss and exposure of a loan book, looking up rates by rating and by collateral.
#include "bench.h"

typedef struct {
  size_t loans;
  double *exposure;
  int32_t *rating;
  uint8_t *collateral;
} Book;

KERNEL void expected_loss(const Book *book, const double *pd, const double *lgd, double *loss,
                          double *exposure) {
  *loss = *exposure = 0;
  for (size_t i = 0; i < book->loans; i++) {
    *loss += book->exposure[i] * pd[book->rating[i]] * lgd[book->collateral[i]];
    *exposure += book->exposure[i];
  }
}

int main(int argc, char **argv) {
  size_t n = opaque(2500009);
  Book book = {n, random_f64(n), random_i32(n, 21), random_u8(n, 7)};
  double *pd = random_f64(21), *lgd = random_f64(7), loss = 0, exposure = 0;
  TIME((void)0, expected_loss(&book, pd, lgd, &loss, &exposure));
  result_f64(&loss, 1);
  result_f64(&exposure, 1);
}
