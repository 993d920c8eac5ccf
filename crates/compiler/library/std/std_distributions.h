// Distributions of random numbers. The standard leaves their methods open, and these are the ones
// that g++ uses, so that a seed gives the same numbers.
#pragma once
#include <numeric>
#include <vector>

namespace std {

constexpr int __whole_bits(unsigned long span) {
  return span == ~0ul ? 64 : span == 0 ? 0 : 1 + __whole_bits((span - 1) / 2);
}

// A number from 0 up to but not including 1.
template <class Real, size_t Bits = numeric_limits<Real>::digits, class Engine>
Real generate_canonical(Engine& engine) {
  constexpr unsigned long least = Engine::min();
  constexpr unsigned long span = Engine::max() - least;
  constexpr int digits = numeric_limits<Real>::digits;
  constexpr int wanted = Bits < digits ? Bits : digits;
  constexpr int draws = (wanted + __whole_bits(span) - 1) / __whole_bits(span);
  constexpr double choices = span + 1.0;
  Real sum = Real(engine() - least), scale = choices;
  if constexpr (draws > 1) {
    for (int i = 1; i < draws; ++i, scale *= choices) sum += Real(engine() - least) * scale;
  }
  constexpr Real below_one = 1 - numeric_limits<Real>::epsilon() / 2;
  sum /= scale;
  return sum < 1 ? sum : below_one;
}

template <class T = int>
class uniform_int_distribution {
  T _a, _b;

 public:
  using result_type = T;
  using param_type = uniform_int_distribution;
  uniform_int_distribution() : _a(0), _b(numeric_limits<T>::max()) {}
  explicit uniform_int_distribution(T a, T b = numeric_limits<T>::max()) : _a(a), _b(b) {}
  T a() const { return _a; }
  T b() const { return _b; }
  T min() const { return _a; }
  T max() const { return _b; }
  void reset() {}
  void param(const param_type& other) { *this = other; }
  template <class Engine> T operator()(Engine& engine) const {
    return std::__draw_up_to(engine, (unsigned long)_b - (unsigned long)_a) + _a;
  }
  template <class Engine> T operator()(Engine& engine, const param_type& other) const {
    return other(engine);
  }
};

template <class T = double>
class uniform_real_distribution {
  T _a, _b;

 public:
  using result_type = T;
  using param_type = uniform_real_distribution;
  uniform_real_distribution() : _a(0), _b(1) {}
  explicit uniform_real_distribution(T a, T b = 1) : _a(a), _b(b) {}
  T a() const { return _a; }
  T b() const { return _b; }
  T min() const { return _a; }
  T max() const { return _b; }
  void reset() {}
  void param(const param_type& other) { *this = other; }
  template <class Engine> T operator()(Engine& engine) const {
    return std::generate_canonical<T>(engine) * (_b - _a) + _a;
  }
  template <class Engine> T operator()(Engine& engine, const param_type& other) const {
    return other(engine);
  }
};

class bernoulli_distribution {
  double _p;

 public:
  using result_type = bool;
  bernoulli_distribution() : _p(0.5) {}
  explicit bernoulli_distribution(double p) : _p(p) {}
  double p() const { return _p; }
  void reset() {}
  template <class Engine> bool operator()(Engine& engine) const {
    return std::generate_canonical<double>(engine) < _p;
  }
};

// Marsaglia's polar method, which makes two numbers at a time.
template <class T = double>
class normal_distribution {
  T _mean, _deviation;
  T _spare = 0;
  bool _has_spare = false;

 public:
  using result_type = T;
  normal_distribution() : _mean(0), _deviation(1) {}
  explicit normal_distribution(T mean, T deviation = 1) : _mean(mean), _deviation(deviation) {}
  T mean() const { return _mean; }
  T stddev() const { return _deviation; }
  void reset() { _has_spare = false; }
  template <class Engine> T operator()(Engine& engine) {
    _has_spare = !_has_spare;
    if (!_has_spare) return _spare * _deviation + _mean;
    T x, y, square;
    do {
      x = 2 * std::generate_canonical<T>(engine) - 1;
      y = 2 * std::generate_canonical<T>(engine) - 1;
      square = x * x + y * y;
    } while (square > 1 || square == 0);
    T scale = std::sqrt(-2 * std::log(square) / square);
    _spare = x * scale;
    return y * scale * _deviation + _mean;
  }
};

template <class T = double>
class lognormal_distribution {
  T _m, _s;
  normal_distribution<T> _normal;

 public:
  using result_type = T;
  explicit lognormal_distribution(T m = 0, T s = 1) : _m(m), _s(s) {}
  void reset() { _normal.reset(); }
  template <class Engine> T operator()(Engine& engine) { return std::exp(_s * _normal(engine) + _m); }
};

template <class T = double>
class exponential_distribution {
  T _rate;

 public:
  using result_type = T;
  explicit exponential_distribution(T rate = 1) : _rate(rate) {}
  T lambda() const { return _rate; }
  void reset() {}
  template <class Engine> T operator()(Engine& engine) const {
    return -std::log(1 - std::generate_canonical<T>(engine)) / _rate;
  }
};

template <class T = int>
class __host__ discrete_distribution {
  // The chance of each choice or any before it.
  vector<double> _bounds;

 public:
  using result_type = T;
  discrete_distribution(initializer_list<double> weights)
      : discrete_distribution(weights.begin(), weights.end()) {}
  template <class It> discrete_distribution(It first, It last) : _bounds(first, last) {
    double total = std::accumulate(_bounds.begin(), _bounds.end(), 0.0), sum = 0;
    for (double& bound : _bounds) bound = sum += bound / total;
  }
  void reset() {}
  template <class Engine> T operator()(Engine& engine) const {
    if (_bounds.size() < 2) return 0;
    double drawn = std::generate_canonical<double>(engine);
    return std::lower_bound(_bounds.begin(), _bounds.end() - 1, drawn) - _bounds.begin();
  }
};

__unsupported__("std::binomial_distribution") struct binomial_distribution;
__unsupported__("std::cauchy_distribution") struct cauchy_distribution;
__unsupported__("std::chi_squared_distribution") struct chi_squared_distribution;
__unsupported__("std::gamma_distribution") struct gamma_distribution;
__unsupported__("std::geometric_distribution") struct geometric_distribution;
__unsupported__("std::poisson_distribution") struct poisson_distribution;
__unsupported__("std::student_t_distribution") struct student_t_distribution;
__unsupported__("std::weibull_distribution") struct weibull_distribution;

}  // namespace std
