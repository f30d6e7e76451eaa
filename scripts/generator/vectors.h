// Vectors over the driver's memory, so that they too end at guard pages.
#include <vector>

static void *lent_memory;

template <class T> struct Lent {
  using value_type = T;
  T *allocate(size_t) { return (T *)lent_memory; }
  void deallocate(T *, size_t) {}
  void construct(T *) {}
  bool operator==(const Lent &) const { return true; }
};

template <class T> using Vector = std::vector<T, Lent<T>>;
template <class T> using Vectors = std::vector<Vector<T>>;

template <class T> DRIVER Vector<T> lend(char *at, long count) {
  lent_memory = at;
  return Vector<T>(MAX(count, 0));
}

template <class T> DRIVER Vectors<T> lend_rows(char *at, long rows, long columns, int truncate) {
  Vectors<T> table(rows);
  for (long row = 0; row < rows; row++)
    table[row] = lend<T>(at + row * columns * sizeof(T), columns - (truncate && row == rows / 2));
  return table;
}
