! Helpers for executed Fortran tests.
module test
  implicit none
contains
  ! Calls run(c, a, b) on empty, tiny, odd and mid-sized operands of a matrix product, and prints each result.
  subroutine each_shape(run)
    interface
      subroutine run(c, a, b)
        real(8), intent(inout) :: c(:, :)
        real(8), intent(in) :: a(:, :), b(:, :)
      end subroutine
    end interface
    integer, parameter :: shapes(3, 8) = reshape( &
      [0, 5, 3,  5, 0, 3,  5, 3, 0,  1, 1, 1,  7, 5, 3,  33, 17, 19,  67, 70, 41,  9, 13, 300], [3, 8])
    real(8), allocatable :: c(:, :), a(:, :), b(:, :)
    integer :: s

    call random_init(repeatable=.true., image_distinct=.false.)
    do s = 1, size(shapes, 2)
      allocate (c(shapes(1, s), shapes(2, s)), a(shapes(1, s), shapes(3, s)), b(shapes(3, s), shapes(2, s)))
      call random_number(c)
      call random_number(a)
      call random_number(b)
      call run(c, a, b)
      print '(4z17)', c
      deallocate (c, a, b)
    end do
  end subroutine
end module
