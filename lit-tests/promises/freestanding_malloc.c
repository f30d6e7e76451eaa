// No new undefined symbol when freestanding, and no __errno_location on Android.
// RUN: clang -O2 -march=x86-64-v3 -ffreestanding -nostdlib -c %s -o %t.plain.o
// RUN: clang -O2 -march=x86-64-v3 -ffreestanding -nostdlib -fpass-plugin=%plugin -c %s -o %t.polyfold.o
// RUN: timeout 20 llvm-nm -u -j %t.plain.o > %t.expected
// RUN: timeout 20 llvm-nm -u -j %t.polyfold.o > %t.actual
// A freestanding environment must supply memcpy, memmove, memset and memcmp.
// RUN: not grep -vxF -f %t.expected -e memcpy -e memmove -e memset -e memcmp %t.actual
// RUN: clang -O2 -march=x86-64-v3 --target=x86_64-linux-android -fpass-plugin=%plugin -c %s -o %t.android.o
// RUN: timeout 20 llvm-nm -u -j %t.android.o > %t.android
// RUN: not grep -x __errno_location %t.android
// RUN: llvm-objdump -d %t.polyfold.o > %t.s && not grep syscall %t.s && grep multiply_matrices.polyfold %t.s
void multiply_matrices(int n, double *c, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}
