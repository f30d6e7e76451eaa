module products
  implicit none
contains
  subroutine multiply(a, b, c)
    real(8), intent(in) :: a(:, :), b(:, :)
    real(8), intent(out) :: c(:, :)
    integer :: i, j, k
    do i = 1, size(a, 1)
      do j = 1, size(b, 2)
        c(i, j) = 0
        do k = 1, size(a, 2)
          c(i, j) = c(i, j) + a(i, k) * b(k, j)
        end do
      end do
    end do
  end subroutine
end module

program main
  use products
  implicit none
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  integer :: n, i

  n = merge(100, 1000, command_argument_count() > 0)
  a = reshape([(mod(i, 101) / 7d0, i = 1, n * n)], [n, n])
  b = reshape([(mod(i, 89) / 3d0, i = 1, n * n)], [n, n])
  allocate(c(n, n))
  call multiply(a, b, c)
  print '(z16)', iparity(transfer(c, [0_8]))
end program
