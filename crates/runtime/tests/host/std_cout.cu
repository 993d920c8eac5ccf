#include <cstdint>
#include <cstdio>
#include <iomanip>
#include <iostream>

int main() {
  using std::cout; using std::endl; using std::setw;
  cout << 1 << ' ' << -2L << ' ' << 3u << ' ' << 1.0 << ' ' << 0.1f << ' ' << 1e6 << ' ' << 123456.7 << ' ' << 1e-5 << ' ' << true << endl;
  cout << uint8_t(65) << int8_t(66) << short(67) << (void*)0 << ' ' << (void*)255 << endl;
  printf("printf and ");
  cout << "cout keep their order" << std::flush << '\n';
  cout << std::setprecision(3) << 3.14159 << ' ' << 1234.5 << ' ' << std::fixed << 3.14159 << ' ' << 2.f << ' ' << 7 << ' '
       << std::scientific << 1234.5 << ' ' << std::defaultfloat << 0.5 << ' ' << std::hexfloat << 0.75 << std::defaultfloat << endl;
  cout << '[' << setw(6) << 42 << "][" << 42 << "][" << std::left << setw(6) << "ab" << "][" << setw(3) << 'c' << "][" << std::right
       << std::setfill('0') << setw(5) << -42 << "][" << std::internal << setw(5) << -42 << ']' << std::setfill(' ') << std::right << endl;
  cout << std::hex << 255 << ' ' << -1 << ' ' << short(-1) << ' ' << std::showbase << std::uppercase << 255 << ' ' << 0 << ' ' << 1e-10 << ' '
       << std::oct << 8 << std::dec << std::noshowbase << std::nouppercase << ' ' << std::setbase(16) << 17 << std::setbase(10) << endl;
  cout << std::boolalpha << true << setw(7) << false << std::noboolalpha << std::showpos << 1 << 0.5 << 2u << std::noshowpos << ' '
       << std::showpoint << 2.0 << std::noshowpoint << endl;
  std::ios_base::fmtflags saved = cout.flags();
  std::streamsize digits = cout.precision(10);
  cout.setf(std::ios::fixed, std::ios::floatfield);
  cout.width(16); cout.fill('*');
  cout << 1 / 3.0 << ' ' << digits << ' ' << 1e70 << endl;
  cout.flags(saved);
  cout << std::setprecision(0) << 25.5 << ' ' << std::setiosflags(std::ios::fixed) << 25.5 << std::resetiosflags(std::ios::fixed) << endl;
  cout.put('o').write("kay", 1) << setw(4) << std::string("s") << endl;
  std::ostream& out = digits ? cout : std::cerr;
  out << out.good() << endl;
  int missing = 5;
  if (!(std::cin >> missing)) cout << "no input " << missing << std::cin.eof() << endl;
}
