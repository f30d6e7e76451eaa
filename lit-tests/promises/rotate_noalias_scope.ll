; After polyfold-rotate, a noalias scope of the header does not let GVN forward a value across iterations.
; Load PRE is off because it misapplies the scope across the back edge even without rotation.
; RUN: timeout 20 lli %s > %t.expected
; RUN: opt -load-pass-plugin=%plugin -passes='polyfold-rotate,simplifycfg,gvn<no-load-pre>' -S %s -o %t.ll
; RUN: timeout 20 lli %t.ll > %t.actual
; RUN: diff %t.expected %t.actual

@format = constant [4 x i8] c"%d\0A\00"
@elements = global [8 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8]

; Within one iteration source[i] and target[i] are distinct. target[i] is source[i + 1].
define i32 @propagate_elements(ptr %source, ptr %target, i64 %count) noinline {
entry:
  br label %header

header:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %source.i = phi ptr [ %source, %entry ], [ %source.next, %body ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %value = load i32, ptr %source.i, !alias.scope !0
  %continues = icmp ult i64 %i, %count
  br i1 %continues, label %body, label %exit

body:
  %source.next = getelementptr i32, ptr %source.i, i64 1
  %target.i = getelementptr i32, ptr %target, i64 %i
  %old = load i32, ptr %source.next
  %sum = add i32 %value, %old
  store i32 %sum, ptr %target.i, !noalias !0
  %next = add i64 %i, 1
  br label %header

exit:
  ret i32 %value
}

define i32 @main() {
  %result = call i32 @propagate_elements(ptr @elements, ptr getelementptr (i32, ptr @elements, i64 1), i64 7)
  call i32 (ptr, ...) @printf(ptr @format, i32 %result)
  ret i32 0
}

declare i32 @printf(ptr, ...)

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
