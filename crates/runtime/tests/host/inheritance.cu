#include <iostream>
#include <string>
using namespace std;

class Shape {
protected:
    string name;
    double scale = 1;
public:
    Shape(const string& name) : name(name) { cout << "Shape " << name << endl; }
    ~Shape() { cout << "~Shape " << name << endl; }
    void grow(double k) { scale *= k; }
    void describe() const { cout << name << " x" << scale << endl; }
    static const int dimensions = 2;
};

class Rectangle : public Shape {
    double w, h;
public:
    Rectangle(double w, double h, string name = "rectangle") : Shape(name), w(w), h(h) {}
    ~Rectangle() { cout << "~Rectangle" << endl; }
    double area() const { return w * h * scale * scale; }
    void describe() const { Shape::describe(); cout << "area " << area() << endl; }
};
struct Square final : Rectangle { Square(double side) : Rectangle(side, side, "square") {} };
struct Named : Shape { using Shape::Shape; using Shape::grow; void grow() { grow(10); } };

template <class Derived> struct Printable {
    void print() const { cout << static_cast<const Derived&>(*this).text() << endl; }
};
struct Answer : Printable<Answer> { int n = 42; string text() const { return to_string(n); } };
struct Point { int x, y; };
struct Point3 : Point { int z; };

void show(const Shape& s) { s.describe(); }

int main() {
    Square s(3);
    s.grow(2);
    s.describe();
    show(s);
    Shape* base = &s;
    cout << static_cast<Square*>(base)->area() << " " << Square::dimensions << endl;
    Named n("blob");
    n.grow();
    n.describe();
    Answer().print();
    Point3 p{{1, 2}, 3};
    Point sliced = p;
    cout << sliced.y + p.z << " " << sizeof(Point3) << " " << sizeof(Answer) << endl;
}
