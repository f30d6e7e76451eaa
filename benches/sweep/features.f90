! Some kernels of features.c, on doubles.
subroutine product_3(n, m, p, a, b, out) bind(c)
  integer, value :: n, m, p
  real(8) :: a(p, n), b(m, p), out(m, n)
  do i = 1, n
    do j = 1, m
      out(j, i) = 0
      do k = 1, p
        out(j, i) = out(j, i) + a(k, i) * b(j, k)
      end do
    end do
  end do
end

subroutine matrix_vector_2(n, m, p, a, b, out) bind(c)
  integer, value :: n, m, p
  real(8) :: a(m, n), b(m), out(n)
  do i = 1, n
    out(i) = sum(a(:, i) * b)
  end do
end

subroutine window_max_2(n, m, p, a, b, out) bind(c)
  integer, value :: n, m, p
  real(8) :: a(n + m), b(1), out(n)
  do i = 1, n
    out(i) = a(i)
    do k = 1, m - 1
      out(i) = max(out(i), a(i + k))
    end do
  end do
end
