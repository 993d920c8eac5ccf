#include <cstdio>

template <typename F> void repeat(int n, F&& f) { for (int i = 0; i < n; ++i) f(i); }
template <typename F, typename G> auto compose(F f, G g) { return [=](auto x) { return f(g(x)); }; }
auto counter(int start) { return [start]() mutable { return start++; }; }
auto square = [](int x) { return x * x; };

struct Account {
    int balance = 10;
    void deposit_all(int n) { repeat(n, [this](int i) { balance += i; }); }
    int doubled() const { return [&] { return twice(balance); }(); }
    static int twice(int x) { return 2 * x; }
};

int main() {
    int sum = 0, factor = 3;
    repeat(5, [&sum, factor](int i) { sum += i * factor; });
    auto by_value = [=] { return factor; };
    auto by_reference = [&]() -> double { return factor; };
    factor = 4;
    printf("%d %d %g\n", sum, by_value(), by_reference());
    auto next = counter(5), copy = next;
    next(); next();
    printf("%d %d\n", next(), copy());
    auto plus = [](auto a, const auto& b) { return a + b; };
    printf("%d %g %d\n", plus(1, 2), plus(1, 0.5), compose(square, [](int x) { return x + 1; })(4));
    int (*pointer)(int) = [](int x) { return -x; };
    const int n = 3;
    int values[n] = {1, 2, 3};
    auto snapshot = [values, offset = sum / 10](int i) { return values[i] + offset + n; };
    values[1] = 100;
    printf("%d %d\n", pointer(4), snapshot(1));
    repeat(2, [&](int i) { repeat(2, [&, i](int j) { values[i + j] += factor; }); });
    auto fib = [](auto&& self, int k) -> int { return k < 2 ? k : self(self, k - 1) + self(self, k - 2); };
    auto at = [&](int i = 0) -> int& { return values[i]; };
    at()++;
    printf("%d %d %d %d\n", values[0], values[1], values[2], fib(fib, 10));
    Account account;
    account.deposit_all(4);
    printf("%d\n", account.doubled());
}
