! The TBAA tags of inlined dummy arguments hold within one call, so arrays that overlap across calls get a check.
! RUN: flang -O2 %s -o %t.plain
! RUN: flang -O2 -fpass-plugin=%plugin %s -o %t.polyfold
! RUN: timeout 20 %t.plain > %t.expected
! RUN: timeout 20 %t.polyfold > %t.actual
! RUN: llvm-nm %t.polyfold | grep "\.polyfold$"
! RUN: diff %t.expected %t.actual
module filters
  implicit none
contains
  subroutine filter_column(n, output, input)
    integer, intent(in) :: n
    real(8), intent(out) :: output(n)
    real(8), intent(in) :: input(n)
    real(8) :: state
    integer :: i
    state = 0
    do i = 1, n
      state = state * 0.5d0 + input(n + 1 - i)
      output(i) = state
    end do
  end subroutine

  subroutine filter_columns(n, column_count, outputs, inputs)
    integer, value :: n, column_count
    real(8), pointer, contiguous, intent(in) :: outputs(:, :), inputs(:, :)
    integer :: j
    do j = 1, column_count
      call filter_column(n, outputs(:, j), inputs(:, j))
    end do
  end subroutine
end module

program flang_dummy_tbaa
  use filters
  implicit none
  integer, parameter :: n = 300, column_count = 64
  real(8), target :: grid(n, column_count + 1)
  real(8), pointer, contiguous :: outputs(:, :), inputs(:, :)
  integer :: i
  grid = 0
  grid(:, 1) = [(mod(i, 7), i = 1, n)]
  ! Each call gets two distinct columns, and its output is the input of the next call.
  inputs => grid(:, 1:column_count)
  outputs => grid(:, 2:column_count + 1)
  !dir$ noinline
  call filter_columns(n, column_count, outputs, inputs)
  print '(z16)', grid(n, :)
end program
