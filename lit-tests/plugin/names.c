// With debug information, remarks use the source's names. Without it, they give the line of each loop.
// RUN: %clang -O2 -march=x86-64-v3 -g -c %s -o %t.o -Rpass=polyfold 2>&1 | FileCheck %s --check-prefix=NAMED
// RUN: %clang -O2 -march=x86-64-v3 -c %s -o %t.o -Rpass=polyfold 2>&1 | FileCheck %s --check-prefix=LINES

// NAMED: packed an operand (right), vectorized as {{.*}} lanes over column, unrolled and jammed by {{.}} over row
// NAMED-SAME: sizes and subscripts are in range (size, pitch)
// NAMED-SAME: written arrays overlap no others (product)
// LINES: lanes over the loop at line [[@LINE+3]], unrolled and jammed by {{.}} over the loop at line [[@LINE+2]]
void multiply(int size, int pitch, double *product, const double *left, const double *right) {
  for (int row = 0; row < size; row++)
    for (int column = 0; column < size; column++)
      for (int k = 0; k < size; k++) product[row * pitch + column] += left[row * pitch + k] * right[k * pitch + column];
}
