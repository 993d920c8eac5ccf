#include <cmath>
#include <iostream>

struct vec3 {
    float e[3];
    vec3() = default;
    vec3(float x, float y, float z) { e[0] = x; e[1] = y; e[2] = z; }
    float operator[](int i) const { return e[i]; }
    float& operator[](int i) { return e[i]; }
    vec3 operator-() const { return vec3(-e[0], -e[1], -e[2]); }
    inline vec3& operator+=(const vec3& v);
    float length() const { return sqrt(e[0] * e[0] + e[1] * e[1] + e[2] * e[2]); }
    friend bool operator==(const vec3& a, const vec3& b) { return a[0] == b[0] && a[1] == b[1] && a[2] == b[2]; }
};
inline vec3& vec3::operator+=(const vec3& v) { for (int i = 0; i < 3; i++) e[i] += v.e[i]; return *this; }
inline vec3 operator+(vec3 a, const vec3& b) { return a += b; }
inline vec3 operator*(float t, const vec3& v) { return {t * v[0], t * v[1], t * v[2]}; }
inline vec3 operator/(vec3 v, float t) { return (1 / t) * v; }
std::ostream& operator<<(std::ostream& os, const vec3& v) { return os << v[0] << ' ' << v[1] << ' ' << v[2]; }

class Fraction {
    int n, d;
public:
    Fraction(int n = 0, int d = 1) : n(n), d(d) {}
    friend Fraction operator*(Fraction a, Fraction b) { return Fraction(a.n * b.n, a.d * b.d); }
    bool operator<(const Fraction& o) const { return n * o.d < o.n * d; }
    bool operator!() const { return n == 0; }
    Fraction& operator++() { n += d; return *this; }
    Fraction operator++(int) { Fraction old = *this; ++*this; return old; }
    explicit operator double() const { return double(n) / d; }
    friend std::ostream& operator<<(std::ostream& out, const Fraction& f) { out << f.n << "/" << f.d; return out; }
};
struct Meters { double value; operator double() const { return value; } };
struct Handle { vec3* p; vec3* operator->() { return p; } vec3& operator*() { return *p; } explicit operator bool() const { return p; } };
struct Range {
    int from, to;
    struct It { int i; int operator*() const { return i; } void operator++() { i++; } bool operator!=(It o) const { return i != o.i; } };
    It begin() const { return {from}; }
    It end() const { return It{to}; }
    int operator()(int k, int offset = 0) const { return (to - from) * k + offset; }
};

int main() {
    vec3 a(1, 2, 2), b = a;
    b[1] = 5;
    std::cout << a + 2 * b << ", " << -a / a.length() << ", " << (a == b) << (a == a) << "\n";
    Fraction f(1, 2);
    std::cout << f++ << " ";
    std::cout << ++f << " " << 3 * f << " " << (f < 3) << !f << " " << static_cast<double>(f) << "\n";
    Meters m{2.5};
    int whole = m;
    std::cout << m * 2 << " " << whole << " " << m << " " << (m > 2) << "\n";
    Handle h{&a};
    if (h) std::cout << h->length() << " " << (*h)[2] << " " << operator+(a, a).operator[](0) << "\n";
    for (int i : Range{2, 5}) std::cout << i;
    std::cout << " " << Range{2, 5}(10) << std::endl;
}
