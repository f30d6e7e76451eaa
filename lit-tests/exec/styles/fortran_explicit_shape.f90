! Arrays whose extents are arguments.
! RUN: %same %s | FileCheck %s

include 'test.inc'

subroutine multiply(n, m, p, c, a, b)
  implicit none
  integer, intent(in) :: n, m, p
  real(8), intent(inout) :: c(n, m)
  real(8), intent(in) :: a(n, p), b(p, m)
  integer :: i, j, k

  ! flang's loops carry no location, so the remark may name any line of the nest.
  ! CHECK: .f90:{{[0-9]+}}:{{[0-9]+}}: remark: optimized this loop nest: {{.*}}vectorized as
  do i = 1, n
    do j = 1, m
      do k = 1, p
        c(i, j) = c(i, j) + a(i, k) * b(k, j)
      end do
    end do
  end do
end subroutine

program main
  use test
  call each_shape(run)
contains
  subroutine run(c, a, b)
    real(8), intent(inout) :: c(:, :)
    real(8), intent(in) :: a(:, :), b(:, :)
    call multiply(size(c, 1), size(c, 2), size(a, 2), c, a, b)
  end subroutine
end program
