#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

struct Item {
    int key, id;
    bool operator<(const Item &o) const { return key < o.key; }
};

// The order of equal keys shows in the ids.
void digest(const char *label, const std::vector<Item> &v) {
    unsigned h = 0;
    for (size_t i = 0; i < v.size(); i++) h = h * 31 + v[i].id;
    printf("%s %u %d\n", label, h, std::is_sorted(v.begin(), v.end()));
}

int main() {
    for (int n : {0, 1, 2, 16, 17, 100, 1001}) {
        std::vector<Item> start, v;
        for (int i = 0; i < n; i++) start.push_back(Item{rand() % 20, i});
        v = start; std::sort(v.begin(), v.end()); digest("sort", v);
        v = start; std::stable_sort(v.begin(), v.end()); digest("stable", v);
        v = start; std::partial_sort(v.begin(), v.begin() + (n + 2) / 3, v.end()); digest("partial", v);
        v = start; std::nth_element(v.begin(), v.begin() + n / 2, v.end()); digest("nth", v);
        v = start; std::make_heap(v.begin(), v.end()); digest("heap", v);
        std::sort_heap(v.begin(), v.end()); digest("heapsort", v);
    }
    for (int shape = 0; shape < 3; shape++) {
        const int n = 2000;
        std::vector<int> v(n);
        for (int i = 0; i < n; i++) v[i] = shape == 0 ? 7 : shape == 1 ? n - i : std::min(i, n - i);
        long compared = 0;
        std::sort(v.begin(), v.end(), [&](int a, int b) { compared++; return a < b; });
        printf("%d %d\n", std::is_sorted(v.begin(), v.end()), compared < 50 * n);
    }
    std::string names[] = {"warp", "block", "grid", "thread", "lane"};
    std::sort(names, names + 5, std::greater<std::string>());
    std::vector<double> d = {2.5, -1, 9};
    std::sort(d.rbegin(), d.rend());
    printf("%s %s %g\n", names[0].c_str(), names[4].c_str(), d[0]);
}
