! The innermost loop is an assignment to an array section.
! RUN: %same %s | FileCheck %s

include 'test.inc'

module kernels
  implicit none
contains
  subroutine multiply(c, a, b)
    real(8), intent(inout) :: c(:, :)
    real(8), intent(in) :: a(:, :), b(:, :)
    integer :: j, k

    ! flang's loops carry no location, so the remark may name any line of the nest.
    ! CHECK: .f90:{{[0-9]+}}:{{[0-9]+}}: remark: optimized this loop nest: {{.*}}vectorized as
    do j = 1, size(c, 2)
      c(:, j) = 0
      do k = 1, size(a, 2)
        c(:, j) = c(:, j) + a(:, k) * b(k, j)
      end do
    end do
  end subroutine
end module

program main
  use kernels
  use test
  call each_shape(multiply)
end program
