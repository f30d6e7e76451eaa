; polyfold-indvars freezes the operands of the trip count umin(n, m), because m may be poison where n is 0.
; MemorySanitizer tracks poison constants as uninitialized values and reports a branch on one.
; RUN: clang -O0 -fsanitize=memory -Wno-override-module %s -o %t.plain
; RUN: opt -load-pass-plugin=%plugin -passes=polyfold-indvars -S %s -o %t.ll
; RUN: clang -O0 -fsanitize=memory -Wno-override-module %t.ll -o %t.polyfold
; RUN: timeout 20 %t.plain > %t.expected
; RUN: timeout 20 %t.polyfold > %t.actual
; RUN: diff %t.expected %t.actual

@format = constant [5 x i8] c"%ld\0A\00"

define i64 @count_iterations(i64 %n, i64 %m) sanitize_memory {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %below.n = icmp ult i64 %i, %n
  %below.m = icmp ult i64 %i, %m
  %continues = select i1 %below.n, i1 %below.m, i1 false
  br i1 %continues, label %loop, label %exit

exit:
  ret i64 %next
}

; With n = 0 the select does not depend on m, so m may be poison.
define i32 @main() sanitize_memory {
  %result = call i64 @count_iterations(i64 0, i64 poison)
  call i32 (ptr, ...) @printf(ptr @format, i64 %result)
  ret i32 0
}

declare i32 @printf(ptr, ...)
