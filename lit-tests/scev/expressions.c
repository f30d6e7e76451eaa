// RUN: clang -O1 -Xclang -disable-llvm-passes -fno-discard-value-names -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes='mem2reg,print<polyfold-scev>' -disable-output %t.ll 2>&1 | FileCheck %s

// CHECK-LABEL: for: @sum
// CHECK: --> (7 + %a + %b + %c) U:
long sum(long a, long b, long c) { return b + a + 7 + c; }

// CHECK-LABEL: for: @address
// CHECK: --> (600 + (8 * %c) + (240 * %b) + %a) U:
double *address(double a[10][10], long b, long c) { return &a[b * 3 + 7][c + 5]; }

// CHECK-LABEL: for: @walk
// CHECK: --> {%p,+,8}<%for.cond>
// CHECK: backedge-taken count is (0 smax %n)
void walk(long n, double *p) {
  for (long i = 0; i < n; ++i) p[i] = 0.0;
}

// CHECK-LABEL: for: @only_invariants_fold
// CHECK: --> ({(%j + %p),+,1}<%for.cond> + %call)
long unknown(void);
void only_invariants_fold(long n, long j, char *p) {
  for (long i = 0; i < n; ++i) p[i + j + unknown()] = 0;
}

// CHECK-LABEL: for: @nested
// CHECK: --> {{[{][{][{]}}%p,+,72}<%for.cond>,+,24}<%for.cond1>,+,8}<%for.cond{{[0-9]}}>
void nested(long n, double (*p)[3][3]) {
  for (long i = 0; i < n; ++i)
    for (long j = 0; j < 3; ++j)
      for (long k = 0; k < 3; ++k) p[i][j][k] = 0;
}

// CHECK-LABEL: for: @triangle
// CHECK: --> {0,+,0,+,1}<%for.cond> U: {{.*}} Exits: 4950
long triangle(void) {
  long j = 0;
  for (long i = 0; i < 100; ++i) j += i;
  return j;
}

// CHECK-LABEL: for: @squares
// CHECK: --> {0,+,1,+,2}<%for.cond>
void squares(long n, long *p) {
  for (long i = 0; i < n; ++i) *p = i * i;
}

// CHECK-LABEL: for: @any_step
// CHECK: backedge-taken count is {{.*}} /u (1 umax %c)
void any_step(int a, int b, int c, int *p) {
  for (int i = a; i < b; i += c) p[i] = 0;
}

// Signed overflow is undefined, and unsigned overflow is not.
// CHECK-LABEL: for: @no_wrap
// CHECK: --> {%a,+,3}<nsw><%for.cond>
// CHECK: --> {%a,+,3}<%for.cond{{[0-9]}}>
void no_wrap(int a, int b, int *p) {
  for (int i = a; i < b; i += 3) p[i] = 0;
  for (unsigned i = a; i < b; i += 3) p[i] = 0;
}

// CHECK-LABEL: for: @guarded
// CHECK: --> {0,+,1}<nuw><nsw><%for.cond> U: [0,100)
// CHECK: constant max backedge-taken count is 99
void guarded(int n, int *p) {
  if (n < 100)
    for (int i = 0; i < n; i++) p[i] = 0;
}

// CHECK-LABEL: for: @search
// CHECK: --> {0,+,1}<nuw><nsw><%for.cond> U: [0,11) S: [0,11)
// CHECK: Unpredictable backedge-taken count
// CHECK: constant max backedge-taken count is 10
void search(int *p) {
  for (int i = 0; i < 10; i++)
    if (p[i]) break;
}
