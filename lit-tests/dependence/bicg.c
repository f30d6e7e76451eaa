// RUN: clang -O1 -ffast-math -Xclang -disable-llvm-passes -fno-discard-value-names -S -emit-llvm %s -o - \
// RUN:   | opt -passes='mem2reg,simplifycfg,loop-rotate,simplifycfg' -S -o %t.ll
// RUN: %opt -passes='print<polyfold-deps>' -disable-output %t.ll 2>&1 | FileCheck %s
// RUN: %opt -passes='print<polyfold-deps>' -polyfold-deps=statement -disable-output %t.ll 2>&1 | FileCheck %s
// RUN: %opt -passes='print<polyfold-deps>' -polyfold-deps=access -disable-output %t.ll 2>&1 | FileCheck %s
// RUN: %opt -passes='print<polyfold-scops>' -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=SCOP
// RUN: %opt -passes='print<polyfold-ast>' -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=AST

enum { NX = 100, NY = 200 };

// SCOP-LABEL: in bicg:
// SCOP: for i0
// SCOP-NEXT: S0: q[i0] = 0.0;
// SCOP-NEXT: for i1
// SCOP-NEXT: S1: q[i0] = (q[i0] + (A[200*i0 + i1] * p[i1]));
// SCOP-NEXT: S2: s[i1] = (s[i1] + (r[i0] * A[200*i0 + i1]));

// AST-LABEL: in bicg:
// AST: #pragma parallel reduction jam(
// AST: #pragma parallel reduction vector(

// CHECK-LABEL: in bicg:
// CHECK-NEXT: Plain dependences:
// CHECK-NEXT: { S0[i0] -> S1[i0, 0] : 0 <= i0 <= 99 }
// CHECK-NEXT: Reduction dependences:
// CHECK-NEXT: { S1[i0, i1] -> S1[i0, 1 + i1] : 0 <= i0 <= 99 and 0 <= i1 <= 198 }
// CHECK-NEXT: { S2[i0, i1] -> S2[1 + i0, i1] : 0 <= i0 <= 98 and 0 <= i1 <= 199 }
// CHECK-NEXT: Privatization dependences:
// CHECK-NEXT: { S0[i0] -> S1[i0, o1] : 0 <= i0 <= 99 and 0 < o1 <= 199 }
void bicg(float *restrict q, float *restrict s, float (*restrict A)[NY], float *restrict p, float *restrict r) {
  for (long i = 0; i < NX; i++) {
    q[i] = 0;
    for (long j = 0; j < NY; j++) {
      q[i] = q[i] + A[i][j] * p[j];
      s[j] = s[j] + r[i] * A[i][j];
    }
  }
}

// Every addition must precede every multiplication, not only the last and the first.
// CHECK-LABEL: in add_then_multiply:
// CHECK: Privatization dependences:
// CHECK-NEXT: { S0[i0, i1] -> S1[i0, o1] : {{.*}}0 <= i1 <= 99 and o1 >= -98 + i1 and 0 <= o1 <= 99
void add_then_multiply(int *restrict cell, int *restrict a) {
  for (long row = 0; row < 10; row++) {
    for (long i = 0; i < 100; i++) cell[row] += a[i];
    for (long i = 0; i < 100; i++) cell[row] *= a[i];
  }
}
