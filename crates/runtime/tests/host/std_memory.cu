#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

struct Buffer {
    int size;
    explicit Buffer(int size) : size(size) { printf("open %d\n", size); }
    ~Buffer() { printf("close %d\n", size); }
};
struct Freer { void operator()(void* p) const { puts("free"); free(p); } };
struct Node { int value; std::unique_ptr<Node> next; };
std::unique_ptr<Buffer> open(int size) { return size ? std::make_unique<Buffer>(size) : nullptr; }

int main() {
    auto a = open(1);
    std::unique_ptr<Buffer> b(new Buffer(2));
    b = std::move(a);
    printf("%d %d %d %d\n", a == nullptr, b->size, (*b).size, !open(0));
    b.reset();
    auto floats = std::make_unique<float[]>(4);
    std::unique_ptr<int[]> ints{new int[3]{1, 2, 3}};
    floats[1] = 2.5f;
    printf("%g %g %d\n", floats[0], floats.get()[1], ints[2]);
    { std::unique_ptr<char, Freer> raw((char*)malloc(8)); }
    { std::unique_ptr<void, decltype(&free)> raw(malloc(8), free); }
    std::vector<std::unique_ptr<Buffer>> all;
    for (int i = 3; i < 6; i++) all.push_back(open(i));
    all.erase(all.begin());
    std::unique_ptr<Node> head;
    for (int i = 0; i < 3; i++) head = std::unique_ptr<Node>(new Node{i, std::move(head)});
    head = std::move(head->next);
    printf("%d\n", head->value);

    std::weak_ptr<Buffer> watcher;
    {
        std::shared_ptr<Buffer> one = std::make_shared<Buffer>(6), two = one;
        watcher = one;
        one.reset();
        printf("%ld %d\n", two.use_count(), watcher.expired());
        printf("%d\n", watcher.lock()->size);
        std::shared_ptr<float> custom((float*)malloc(4), [](float* p) { puts("custom"); free(p); });
    }
    printf("%d\n", watcher.expired());
}
