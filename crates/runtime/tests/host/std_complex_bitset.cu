#include <bitset>
#include <complex>
#include <iomanip>
#include <iostream>
#include <vector>

typedef std::complex<double> cd;

int main() {
  cd a(3, 4), b = 2;
  b += cd{0, -1};
  std::cout << a + b << a - 1.0 << a * b << a / b << 2.0 * -a << " " << std::abs(a) << " " << norm(a) << " " << std::arg(b) << conj(a) << "\n";
  std::cout << std::sqrt(cd(-4, 0)) << std::pow(a, 2) << std::log(a) << (a == b) << " " << std::sqrt(16.0) << " " << std::abs(-3) << "\n";
  std::vector<std::complex<float>> signal = {1, 2, 0, -1};
  for (int k = 0; k < 2; k++) {
    std::complex<float> sum;
    for (int t = 0; t < 4; t++) sum += signal[t] * std::exp(std::complex<float>(0, -2 * M_PI * k * t / 4));
    std::cout << std::fixed << std::setprecision(2) << std::setw(16) << sum << sum.real() << "\n";
  }
  std::bitset<8> mask(0x2c), other("101");
  mask.set(0).flip(2); other[7] = 1;
  std::cout << mask << " " << mask.count() << mask.test(3) << " " << (mask & other) << " " << (~mask >> 2) << " " << other.to_ulong() << " " << std::bitset<32>(-2) << "\n";
}
