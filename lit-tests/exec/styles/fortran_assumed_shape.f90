! Arrays whose extents and strides come in descriptors: contiguous, strided and reversed.
! RUN: %same %s | FileCheck %s

include 'test.inc'

module kernels
  implicit none
contains
  subroutine multiply(c, a, b)
    real(8), intent(inout) :: c(:, :)
    real(8), intent(in) :: a(:, :), b(:, :)
    integer :: i, j, k

    ! flang's loops carry no location, so the remark may name any line of the nest.
    ! CHECK: .f90:{{[0-9]+}}:{{[0-9]+}}: remark: optimized this loop nest
    do i = 1, size(c, 1)
      do j = 1, size(c, 2)
        do k = 1, size(a, 2)
          c(i, j) = c(i, j) + a(i, k) * b(k, j)
        end do
      end do
    end do
  end subroutine

  subroutine run(c, a, b)
    real(8), intent(inout) :: c(:, :)
    real(8), intent(in) :: a(:, :), b(:, :)
    !dir$ noinline
    call multiply(c, a, b)
    !dir$ noinline
    call multiply(c(::2, :), a(::2, :), b)
    !dir$ noinline
    call multiply(c(size(c, 1):1:-1, :), a, b(:, size(b, 2):1:-1))
  end subroutine
end module

program main
  use kernels
  use test
  call each_shape(run)
end program
