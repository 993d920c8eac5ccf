#include <cstring>
#include <iostream>

template <typename T>
class Matrix {
 public:
  using value_type = T;
  Matrix(int rows, int cols, T fill = T());
  Matrix(const Matrix& other) : Matrix(other.rows_, other.cols_) { std::memcpy(data_, other.data_, sizeof(T) * rows_ * cols_); }
  Matrix& operator=(const Matrix&) = delete;
  ~Matrix() { delete[] data_; }
  T& operator()(int r, int c) { return data_[r * cols_ + c]; }
  const T& operator()(int r, int c) const { return data_[r * cols_ + c]; }
  Matrix<T> operator*(const Matrix<T>& b) const;
  template <typename U> Matrix<U> as() const;
  template <typename U> friend std::ostream& operator<<(std::ostream&, const Matrix<U>&);
  static int made;
 private:
  int rows_, cols_;
  T* data_;
};
template <typename T> int Matrix<T>::made = 0;
template <typename T>
Matrix<T>::Matrix(int rows, int cols, T fill) : rows_(rows), cols_(cols), data_(new T[rows * cols]) {
  for (int i = 0; i < rows * cols; ++i) data_[i] = fill;
  made = 1;
}
template <typename T>
Matrix<T> Matrix<T>::operator*(const Matrix<T>& b) const {
  Matrix c(rows_, b.cols_);
  for (int i = 0; i < rows_; ++i)
    for (int j = 0; j < b.cols_; ++j)
      for (int k = 0; k < cols_; ++k) c(i, j) += (*this)(i, k) * b(k, j);
  return c;
}
template <typename T> template <typename U>
Matrix<U> Matrix<T>::as() const {
  Matrix<U> out(rows_, cols_);
  for (int i = 0; i < rows_ * cols_; ++i) out(0, i) = U(data_[i]);
  return out;
}
template <typename U> std::ostream& operator<<(std::ostream& os, const Matrix<U>& m) {
  for (int i = 0; i < m.rows_ * m.cols_; ++i) os << m.data_[i] << ((i + 1) % m.cols_ ? ' ' : '\n');
  return os;
}

template <class T, int N = 4> struct Ring { T items[N]; int next = 0; void push(T v) { items[next++ % N] = v; } static constexpr int size = N; };
template <class T> struct Name { static const char* get() { return "other"; } };
template <> struct Name<float> { static const char* get() { return "float"; } };
template <class T> struct Name<T*> { static const char* get() { return "pointer"; } };
template <class T, int N> struct Name<Ring<T, N>> { static const char* get() { return Name<T>::get(); } };
template <class T> using Pair = Ring<T, 2>;
template <class T> struct Last : Ring<T> { T last() { return this->items[(Ring<T>::next - 1) % 4]; } };
template <class T> struct Box { T v; Box(T v) : v(v) {} };
template <class M> typename M::value_type corner(const M& m) { return m.template as<int>()(0, 0); }

int main() {
  Matrix<float> a(2, 3, 1.5f), b(3, 2, 0.5);
  a(1, 2) = -4;
  std::cout << a * b << (a * b).as<int>() << corner(a) << Matrix<int>::made << Matrix<char>::made << "\n";
  Pair<Pair<int>> nested;
  Last<char> letters;
  for (char c = 'a'; c < 'g'; c++) letters.push(c);
  Box box(2.5);
  std::cout << sizeof nested << " " << decltype(nested)::size << " " << letters.last() << " " << box.v << "\n";
  std::cout << Name<int>::get() << " " << Name<int**>::get() << " " << Name<Pair<float>>::get() << "\n";
}
