! The same bits as the plain build under flang's default contraction.
! RUN: flang -O2 -march=x86-64-v3 %s -o %t.plain
! RUN: flang -O2 -march=x86-64-v3 -fpass-plugin=%plugin %s -o %t.polyfold
! RUN: timeout 20 %t.plain > %t.expected
! RUN: timeout 20 %t.polyfold > %t.actual
! RUN: llvm-nm %t.polyfold | grep "\.polyfold$"
! RUN: diff %t.expected %t.actual
subroutine multiply_matrices(n, alpha, beta, c, a, b)
  implicit none
  integer, intent(in) :: n
  real(8), intent(in) :: alpha, beta, a(n, n), b(n, n)
  real(8), intent(inout) :: c(n, n)
  real(8) :: total
  integer :: i, j, k
  do j = 1, n
    do i = 1, n
      total = 0
      do k = 1, n
        total = total + a(k, i) * b(k, j)
      end do
      c(i, j) = alpha * total + beta * c(i, j)
    end do
  end do
end subroutine

program contraction
  implicit none
  integer, parameter :: n = 100
  real(8) :: a(n * n), b(n * n), c(n * n)
  integer :: i
  do i = 1, n * n
    a(i) = 1d0 / (mod(i, 17) + 1)
    b(i) = 1d0 / (mod(i, 23) + 3)
    c(i) = 1d0 / (mod(i, 29) + 1)
  end do
  !dir$ noinline
  call multiply_matrices(n, 1.3d0, 0.7d0, c, a, b)
  print '(z16)', c
end program
