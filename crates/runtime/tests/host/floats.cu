#include <cfloat>
#include <cmath>
#include <cstdio>

int main()
{
  float sum = 0, kahan = 0, lost = 0;
  double exact = 0;
  for (int i = 1; i <= 10000; ++i)
  {
    sum += 1.0f / i;
    exact += 1.0 / i;
    float y = 1.0f / i - lost, t = kahan + y;
    lost = (t - kahan) - y;
    kahan = t;
  }
  std::printf("%.9g %.9g %.17g\n", sum, kahan, exact);
  float a = 0.1f, b = 10.f, c = -1;
  printf("%g %g %d %d\n", a * b + c, fmaf(a, b, c), a == 0.1, 0.1 + 0.2 == 0.3);
  double zero = 0, inf = 1 / zero, nan = NAN;
  printf("%f %f %f %g %d %d\n", inf, -inf, nan, -zero, nan == nan, nan != nan);
  printf("%d %d %d %d %d\n", std::isnan(nan), std::isinf(inf), std::isfinite(a), !(nan < 1), std::signbit(-zero));
  printf("%g %g %g %g %g\n", FLT_MAX, FLT_MIN / 4, FLT_EPSILON, DBL_MAX, DBL_EPSILON);
  printf("%g %g %g %g %g %ld\n", floor(-2.5), ceil(-2.5), round(2.5), rint(2.5), trunc(-2.7), lround(-3.5));
  printf("%.7f %.7f %.7f %.7f %.7f\n", sqrtf(2), expf(1), logf(10), sinf(1), tanhf(.5f));
  printf("%.12f %.12f %.12f %.12f\n", pow(2, 0.5), atan2(1., -1.), erf(0.5), hypot(3., 4.));
  printf("%g %g %g %g %g\n", fmod(-7.5, 2), fmin(nan, 1.), fmaxf(a, b), log2(1024), std::abs(-2.5));
  printf("%zu %zu %zu %zu\n", sizeof(std::sqrt(a)), sizeof(std::sqrt(2)), sizeof(std::pow(a, 2)), sizeof(std::abs(a)));
  int exponent; double whole;
  double mantissa = frexp(48.0, &exponent), part = modf(3.75, &whole);
  printf("%g %d %g %g %g\n", mantissa, exponent, part, whole, ldexp(1.5, 4));
  printf("%g %g %g %g %d\n", 1e3, .5e-2f, 0x1.8p1, 5., (int)ceil(1000 / 256.0));
}
