#include <algorithm>
#include <array>
#include <iostream>
#include <iterator>

template <std::size_t N> float mean(const std::array<float, N>& values) {
    float sum = 0;
    for (float v : values) sum += v;
    return sum / N;
}

int main() {
    std::array<int, 5> a = {5, 3, 9}, b{};
    std::array<float, 2> f{{1.f, 2.f}};
    std::array<std::array<int, 2>, 2> grid = {{{1, 2}, {3, 4}}};
    b = a;
    std::sort(a.begin(), a.end());
    std::copy(a.cbegin(), a.cend(), std::ostream_iterator<int>(std::cout, " "));
    std::cout << (a == b) << (a < b) << a.size() << a.back() << b.at(2) << std::get<1>(b) << "\n";
    b.fill(2); a.swap(b);
    std::cout << a[4] << " " << mean(f) << " " << grid[1][0] << " " << sizeof grid << "\n";
    int raw[] = {1, 2, 3, 4};
    std::cout << std::size(raw) << *std::prev(std::end(raw)) << *std::next(std::begin(raw), 2)
              << std::distance(std::begin(b), std::end(b)) << *std::rbegin(raw) << "\n";
}
