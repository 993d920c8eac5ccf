#include <cstdint>
#include <cstdio>

union Bits { float f; uint32_t u; unsigned char bytes[4]; };
enum Kind { INTEGER, REAL = 5, TEXT, LAST = TEXT * 2 };
typedef enum { OFF = -1, ON = 1 } Switch;
enum class Layout : uint8_t { RowMajor, ColumnMajor = 200 };
enum Flags { READ = 1 << 0, WRITE = 1 << 1 };
struct Value {
    Kind kind;
    union { long integer; double real; const char* text; };
};
union Pixel { struct { uint8_t r, g, b, a; } parts; uint32_t all; };
struct Shape { enum Type { Circle, Square } type; enum { SIDES = 4 }; };

Flags operator|(Flags a, Flags b) { return Flags(int(a) | int(b)); }
const char* name(Layout layout) {
    switch (layout) {
        case Layout::RowMajor: return "rows";
        case Layout::ColumnMajor: return "columns";
    }
    return "?";
}
void print(const Value& v) {
    if (v.kind == INTEGER) printf("%ld\n", v.integer);
    else if (v.kind == Kind::REAL) printf("%g\n", v.real);
    else puts(v.text);
}

int main() {
    Bits bits = {1.5f};
    printf("%08x %d\n", bits.u, bits.bytes[3]);
    bits.u ^= 1u << 31;
    printf("%g %zu %zu %zu\n", bits.f, sizeof(Bits), sizeof(Value), sizeof(Layout));
    Value values[3] = {{INTEGER, {42}}};
    values[1].kind = REAL; values[1].real = 2.5;
    values[2].kind = TEXT; values[2].text = "words";
    for (const Value& v : values) print(v);
    Pixel p; p.all = 0; p.parts.g = 0xab;
    int counts[LAST] = {};
    enum Kind k = static_cast<Kind>(REAL + 1);
    counts[k]++;
    Switch s = OFF;
    Shape shape{Shape::Square};
    printf("%x %d %d %d %d\n", p.all, counts[TEXT], s < 0, READ | WRITE, shape.type + Shape::SIDES);
    printf("%s %d %d\n", name(Layout(200)), static_cast<int>(Layout::ColumnMajor), Layout::RowMajor < Layout::ColumnMajor);
}
