; A chain is a reduction only if nothing sees a partial value.
; RUN: %opt -passes='print<polyfold-reductions>' -disable-output %s 2>&1 | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: in through_memory:
; CHECK: S0: + reduction into sum[0] over i0, in any order
define void @through_memory(ptr noalias %sum, ptr noalias %A, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr i32, ptr %A, i64 %i
  %term = load i32, ptr %cell
  %old = load i32, ptr %sum
  %new = add nsw i32 %old, %term
  store i32 %new, ptr %sum
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: in new_value_escapes:
; CHECK-NOT: in any order
define void @new_value_escapes(ptr noalias %sum, ptr noalias %A, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr i32, ptr %A, i64 %i
  %term = load i32, ptr %cell
  %old = load i32, ptr %sum
  %new = add nsw i32 %old, %term
  store i32 %new, ptr %sum
  store i32 %new, ptr %cell
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: in old_value_escapes:
; CHECK-NOT: in any order
define void @old_value_escapes(ptr noalias %sum, ptr noalias %A, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr i32, ptr %A, i64 %i
  %term = load i32, ptr %cell
  %old = load i32, ptr %sum
  %new = add nsw i32 %old, %term
  store i32 %new, ptr %sum
  store i32 %old, ptr %cell
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: in reloaded:
; CHECK: not a reduction: a partial value of sum[0] is observed
define void @reloaded(ptr noalias %sum, ptr noalias %A, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr i32, ptr %A, i64 %i
  %term = load i32, ptr %cell
  %old = load i32, ptr %sum
  %new = add nsw i32 %old, %term
  store i32 %new, ptr %sum
  %again = load i32, ptr %sum
  store i32 %again, ptr %cell
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: in two_operators:
; CHECK-NOT: in any order
define void @two_operators(ptr noalias %sum, ptr noalias %A, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %sum
  %tripled = mul nsw i32 %old, 3
  store i32 %tripled, ptr %sum
  %cell = getelementptr i32, ptr %A, i64 %i
  %term = load i32, ptr %cell
  %again = load i32, ptr %sum
  %new = add nsw i32 %again, %term
  store i32 %new, ptr %sum
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
