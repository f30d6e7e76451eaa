// A nest in a catch funclet is rejected, because a call there without a "funclet" bundle would be unreachable.
// RUN: clang++ --target=x86_64-pc-windows-msvc -O2 -march=x86-64-v3 -fpass-plugin=%plugin -S -emit-llvm %s -Rpass-missed=polyfold -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.remarks
// CHECK: it has a Windows exception handler around it
void run_operation();

void multiply_on_exception(int n, double *c, const double *a, const double *b) {
  try {
    run_operation();
  } catch (...) {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) {
        double sum = 0;
        for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
  }
}
