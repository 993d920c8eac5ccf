#include <iomanip>
#include <iostream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

struct Point { int x, y; };
std::istream& operator>>(std::istream& in, Point& p) { char comma; return in >> p.x >> comma >> p.y; }
std::ostream& operator<<(std::ostream& out, const Point& p) { return out << '(' << p.x << ", " << p.y << ')'; }

template <typename T> void parse(const char* text) {
    std::istringstream in(text);
    T value = 77;
    in >> value;
    std::cout << '"' << text << "\" " << value << " fail=" << in.fail() << " eof=" << in.eof();
    in.clear();
    std::string rest;
    std::getline(in, rest);
    std::cout << " rest=" << rest << "\n";
}

int main() {
    for (const char* text : {"12", " -12 ", "+3.7", "abc", "", "99999999999", "-2147483648", "0x1f", "-"}) parse<int>(text);
    for (const char* text : {"1.5e3x", ".5", "-.e", "1e", "1e999", "1.2.3", "nan"}) parse<double>(text);
    parse<unsigned>("-1"); parse<short>("-40000"); parse<float>("0.1,"); parse<bool>("0"); parse<bool>("2"); parse<char>("  xy");

    std::stringstream ss;
    ss << "run_" << std::setw(3) << std::setfill('0') << 7 << " " << 2.5 << " 3,4 ff";
    std::string name; double d; Point p; int h;
    ss >> name >> d >> p >> std::hex >> h;
    std::cout << ss.str() << " -> " << name << " " << d << " " << p << " " << h << "\n";
    ss.str(""); ss.clear();
    ss << p;
    std::cout << ss.str() << ss.tellp() << "\n";

    std::istringstream csv("a,b,,c\n1 2 3\nlast");
    std::string line, cell;
    getline(csv, line);
    for (std::stringstream cells(line); getline(cells, cell, ',');) std::cout << "[" << cell << "]";
    std::cout << char(csv.peek()) << csv.tellg();
    std::vector<int> numbers((std::istream_iterator<int>(csv)), std::istream_iterator<int>());
    csv.clear(); csv.ignore(2);
    char buffer[8];
    csv.getline(buffer, sizeof buffer);
    std::cout << " " << numbers.size() << buffer << csv.gcount() << csv.eof() << bool(csv) << "\n";
    std::ostringstream over("12345"), after("12345", std::ios::ate);
    over << "ab"; after << "ab";
    std::cout << over.str() << " " << after.str() << "\n";
}
