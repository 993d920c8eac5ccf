#include <stdio.h>

class Counter {
public:
    Counter() : Counter(0) {}
    explicit Counter(int start, int step = 1) : value(start), step(step) { ++made; }
    Counter& tick() { value += step; return *this; }
    int get() const { return value; }
    int peek() const;
    static int count() { return made; }
    friend void reset(Counter& c);
    friend class Inspector;
private:
    int value;
    const int step;
    mutable int looks = 0;
    static int made;
};
int Counter::made = 0;
int Counter::peek() const { return ++looks; }
void reset(Counter& c) { c.value = 0; }
class Inspector { public: static int step(const Counter& c) { return c.step; } };

class Stack {
    struct Node { int value; Node* next; Node(int v, Node* n) : value(v), next(n) {} };
    Node* top = nullptr;
public:
    typedef unsigned size_type;
    ~Stack();
    void push(int value) { this->top = new Node(value, top); }
    int pop() { Node* old = top; int v = old->value; top = old->next; delete old; return v; }
    size_type size() const;
    bool empty() const noexcept { return size() == 0; }
};
Stack::~Stack() { while (!empty()) printf("drop %d\n", pop()); }
Stack::size_type Stack::size() const { size_type n = 0; for (auto* p = top; p; p = p->next) n++; return n; }

struct View {
    int& target;
    int history[3];
    View(int& t) : target(t), history{t, 1} {}
    const char* which() { return "mutable"; }
    const char* which() const { return "const"; }
};
struct Registry { static Registry& instance() { static Registry one; return one; } int uses = 0; inline static int version = 3; };

int main() {
    Counter a, b(10, 5), many[3];
    const Counter c{7};
    b.tick().tick(); a.tick(); reset(a); c.peek();
    printf("%d %d %d %d %d\n", a.get(), b.get(), c.peek(), Counter::count(), Inspector::step(b));
    printf("%d\n", Counter(4).tick().get());
    Stack s;
    for (int i = 0; i < 3; i++) s.push(i * i);
    printf("%d\n", s.pop());
    int x = 5;
    View v(x);
    const View& cv = v;
    cv.target = 6;
    Registry::instance().uses++;
    printf("%d %d %d %s %s %d\n", x, v.history[0], v.history[2], v.which(), cv.which(), Registry::instance().uses + Registry::version);
}
