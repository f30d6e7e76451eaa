! A nest with many local arrays and too many statements is rejected within the budget of its function.
! RUN: flang -O3 -march=x86-64-v3 -fpass-plugin=%plugin -Rpass-missed=polyfold -c %s -o %t.o 2>&1 | FileCheck %s
! CHECK: {{exceeds the limit on statements|ran out of its budget}}
subroutine mark_extremes(grid, n1, n2, n3, mark_count)
  implicit none
  integer, intent(in) :: n1, n2, n3, mark_count
  real(8), intent(inout) :: grid(n1, n2, n3)
  integer, parameter :: m = 10
  real(8) :: high(m), low(m)
  integer :: high_x(m), high_y(m), high_z(m), low_x(m), low_y(m), low_z(m), x, y, z, i
  do i = 1, m
    high(i) = 0; high_x(i) = 1; high_y(i) = 1; high_z(i) = 1
    low(i) = 1; low_x(i) = 1; low_y(i) = 1; low_z(i) = 1
  end do
  do z = 2, n3 - 1
    do y = 2, n2 - 1
      do x = 2, n1 - 1
        if (grid(x, y, z) > high(1)) then
          high(1) = grid(x, y, z); high_x(1) = x; high_y(1) = y; high_z(1) = z
          do i = 1, m - 1
            if (.not. high(i) > high(i + 1)) exit
            call swap_entries(i, high, high_x, high_y, high_z)
          end do
        end if
        if (grid(x, y, z) < low(1)) then
          low(1) = grid(x, y, z); low_x(1) = x; low_y(1) = y; low_z(1) = z
          do i = 1, m - 1
            if (.not. low(i) < low(i + 1)) exit
            call swap_entries(i, low, low_x, low_y, low_z)
          end do
        end if
      end do
    end do
  end do
  ! The run-time bound leaves a store to each local array in a loop, which makes it a candidate for contraction.
  do i = 1, m - mark_count
    high(i) = 0; high_x(i) = 1; high_y(i) = 1; high_z(i) = 1
    low(i) = 1; low_x(i) = 1; low_y(i) = 1; low_z(i) = 1
  end do
  do i = m, 1, -1
    grid(low_x(i), low_y(i), low_z(i)) = -low(i)
    grid(high_x(i), high_y(i), high_z(i)) = 2 * high(i)
  end do
contains
  subroutine swap_entries(first, values, xs, ys, zs)
    integer, value :: first
    real(8) :: values(m), saved_value
    integer :: xs(m), ys(m), zs(m), saved_index
    saved_value = values(first); values(first) = values(first + 1); values(first + 1) = saved_value
    saved_index = xs(first); xs(first) = xs(first + 1); xs(first + 1) = saved_index
    saved_index = ys(first); ys(first) = ys(first + 1); ys(first + 1) = saved_index
    saved_index = zs(first); zs(first) = zs(first + 1); zs(first + 1) = saved_index
  end subroutine
end subroutine
