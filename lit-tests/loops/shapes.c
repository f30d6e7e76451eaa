// RUN: clang -O1 -Xclang -disable-llvm-passes -fno-discard-value-names -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes=mem2reg,simplifycfg,polyfold-rotate -S %t.ll | FileCheck %s --check-prefix=ROTATE
// RUN: %opt -passes=mem2reg,simplifycfg,polyfold-rotate,polyfold-indvars -S %t.ll -o %t.counted.ll
// RUN: FileCheck %s --check-prefix=INDVARS < %t.counted.ll
// RUN: %opt -passes=polyfold-lsr -S %t.counted.ll | FileCheck %s --check-prefix=LSR
// RUN: %opt -aa-pipeline=polyfold-scev-aa -passes=mem2reg,aa-eval -print-all-alias-modref-info -disable-output %t.ll \
// RUN:   2>&1 | FileCheck %s --check-prefix=ALIAS

// ROTATE-LABEL: @evens
// ROTATE: icmp slt i32 0, %n
// ROTATE: store float
// ROTATE: %cmp = icmp slt i32
// ROTATE-NEXT: br i1 %cmp, label %for.body, {{.*}} !llvm.loop
// INDVARS-LABEL: @evens
// INDVARS: icmp ne i64
// INDVARS: phi i64 [ 0,
// INDVARS-NOT: {{phi|sext}}
// INDVARS: mul i64 %{{.*}}, 2
// LSR-LABEL: @evens
// LSR: add i64 %[[OFFSET:[0-9]+]], 8
// LSR: %[[OFFSET]] = phi i64 [ 0,
// LSR-NOT: {{phi|mul}}
// LSR: store float
void evens(int n, float *p) {
  for (int i = 0; i < n; i += 2) p[i] = 0;
}

// INDVARS-LABEL: @last_value
// INDVARS: [ 4950, %
long last_value(long start) {
  long sum = 0;
  for (long i = start - start; i < 100; i++) sum += i;
  return sum;
}

// INDVARS-LABEL: @checked
// INDVARS: br i1 false, label %if.then
void fail(void);
void checked(int n, int *p) {
  for (int i = 0; i < n; i++) {
    if ((unsigned)i >= (unsigned)n) fail();
    p[i] = 0;
  }
}

// ALIAS-LABEL: Function: neighbors
// ALIAS-DAG: NoAlias: double* %arrayidx, double* %arrayidx1
// ALIAS-DAG: MayAlias: double* %arrayidx, double* %arrayidx{{[23]}}
void neighbors(long n, long m, double *p) {
  for (long i = 0; i < n; i++) p[m] = p[i] + p[i + 1];
}
