! The SLP vectorizer packs the two products of the remainder loop, which the back end then does not fuse.
! RUN: %same %s | FileCheck %s
! CHECK: its rounding depends on
subroutine update_rank_2k(n, k, alpha, a, b, c)
  implicit none
  integer :: n, k, i, j, l
  real(8) :: alpha, a(n, *), b(n, *), c(n, *), left, right
  do j = 1, n
    do l = 1, k
      if (a(j, l) /= 0 .or. b(j, l) /= 0) then
        left = alpha * b(j, l)
        right = alpha * a(j, l)
        do i = 1, j
          c(i, j) = c(i, j) + a(i, l) * left + b(i, l) * right
        end do
      end if
    end do
  end do
end subroutine

program superword_fusion
  implicit none
  integer, volatile :: n = 61
  real(8), volatile :: alpha = 0.7d0
  real(8) :: a(61 * 61), b(61 * 61), c(61 * 61)
  integer :: i
  a = [(mod(i * 37, 101) / 97d0, i = 1, size(a))]
  b = [(mod(i * 53, 89) / 83d0, i = 1, size(b))]
  c = b
  call update_rank_2k((n), (n), (alpha), a, b, c)
  print '(4z17)', c
end program
