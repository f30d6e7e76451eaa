// Shared by the Eigen drivers.
#pragma once
#include "driver.h"
#include <Eigen/Core>

// On both sides of the vector widths and of Eigen's thresholds for blocking.
static const int SIZES[] = {1, 2, 3, 8, 17, 33, 70, 150};

template <class Matrix> Matrix drawn(int rows, int columns) {
  Matrix result(rows, columns);
  for (int i = 0; i < result.size(); i++) result.data()[i] = typename Matrix::Scalar((draw(20001) - 1e4) / 997);
  return result;
}

template <class Expression> void show(const char *label, const Expression &expression) {
  typename Expression::PlainObject value = expression;
  report(label, value.data(), value.size() * sizeof *value.data());
}
