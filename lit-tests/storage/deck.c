// Scalar promotion and systolization. Where vectors would hide the registers, they are switched off.
// RUN: %same %s | FileCheck %s
// RUN: %same %s -polyfold-disable=vectorize,jam,reorder,idioms > /dev/null
// DEFINE: %{loops} = env POLYFOLD_LOG=debug %clang -O2 -fno-discard-value-names -I%S/../support -c %s -o %t.o
// RUN: %{loops} -mllvm -polyfold-force -mllvm -polyfold-disable=vectorize,jam,reorder,idioms 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SCALAR
// RUN: %clang -O2 -march=x86-64-v4 -mllvm -polyfold-force -I%S/../support -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
#include "test.h"

// IR-LABEL: define {{.*}} @three_cells(
// IR-NOT: alloca
// IR: ret
KERNEL unsigned three_cells(void) {
  unsigned cells[3], sum = 0;
  for (int i = 0; i < 3; i++) cells[i] = next_random();
  for (int i = 0; i < 3; i++) sum += cells[i];
  return sum;
}

// Three registers, and no access to the array in the steady part.
// SCALAR: #pragma sequential unroll(3)
// SCALAR: for (
// SCALAR-NOT: vla[
// SCALAR: blur: optimized
KERNEL void blur(int n, double *out, const double *in) {
  double temp[n + 1][n + 1];
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      temp[j][i] = in[j * n + i] * 0.5;
      if (i >= 2) out[j * n + i] = temp[j][i] + temp[j][i - 1] + temp[j][i - 2];
    }
}

// SCALAR: #pragma sequential unroll(2)
// SCALAR: for (
// SCALAR-NEXT: [[NEW:A[0-9]+]][0][0] = ({{A[0-9]+}}[0][0] + {{A[0-9]+}}[0][0]);
// SCALAR-NEXT: [[OLDER:A[0-9]+]][0][0] = [[OLD:A[0-9]+]][0][0];
// SCALAR-NEXT: [[OLD]][0][0] = [[NEW]][0][0];
// SCALAR-NEXT: }
// SCALAR: fibonacci: optimized
KERNEL unsigned fibonacci(int n) {
  unsigned f[n + 2];
  f[0] = 0;
  f[1] = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} shrank {{.*}} to registers
  for (int i = 2; i <= n; i++) f[i] = f[i - 1] + f[i - 2];
  return f[n];
}

// Pipelines of two and of three registers.
// SCALAR: #pragma sequential unroll(6)
// SCALAR: two_and_three: optimized
KERNEL void two_and_three(int n, unsigned *a, unsigned *b) {
  for (int i = 3; i < n; i++) {
    a[i] = a[i - 1] + a[i - 2];
    b[i] = b[i - 1] + b[i - 2] * b[i - 3];
  }
}

// Each vector of the input is loaded once, and its shifted neighbor is cut from two that are in registers.
// IR-LABEL: define {{.*}} @convolve_1d.polyfold(
// IR: shufflevector <8 x double> {{.*}} <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8>
KERNEL void convolve_1d(int n, double *out, const double *in) {
  for (int i = 1; i < n - 1; i++) out[i] = in[i] + in[i + 1];
}

// A strip of rows runs at once, so that a row loaded for one result serves those above and below it too.
// IR-LABEL: define {{.*}} @convolve_2d.polyfold(
// IR: shufflevector <8 x double> {{.*}} <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7,
KERNEL void convolve_2d(int n, int m, double *out, const double *in) {
  // CHECK: :[[@LINE+1]]:{{.*}} unrolled and jammed
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < m - 1; j++)
      out[i * m + j] = in[(i - 1) * m + j] + in[i * m + j - 1] + in[i * m + j] + in[i * m + j + 1] + in[(i + 1) * m + j];
}

DRIVER void run(int n, int m, int p) {
  show_integer(three_cells());
  blur(n, new_doubles(n * n), new_doubles(n * n));
  show_integer(fibonacci(n * m));
  two_and_three(n * m, new_unsigneds(n * m), new_unsigneds(n * m));
  convolve_1d(n * m, new_doubles(n * m), new_doubles(n * m));
  convolve_2d(n, m, new_doubles(n * m), new_doubles(n * m));
}

int main(void) { each_shape(run); }
