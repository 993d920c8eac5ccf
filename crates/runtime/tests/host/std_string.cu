#include <iostream>
#include <string>
#include <string_view>
using namespace std;

string trim(const string& s) {
    size_t from = s.find_first_not_of(" \t"), to = s.find_last_not_of(" \t");
    return from == string::npos ? "" : s.substr(from, to - from + 1);
}
size_t vowels(string_view text) { size_t n = 0; for (char c : text) n += string_view("aeiou").find(c) != string_view::npos; return n; }

int main() {
    string s = "kernel", empty, line(10, '-'), part(s, 1, 3);
    s += '_'; s += "launch"; s.append(2, '!'); s.push_back('?'); s.pop_back();
    cout << s << " " << s.size() << " " << empty.empty() << line << part << endl;
    cout << "<" + s.substr(7) + '>' + to_string(42) + " " + to_string(2.5f) + to_string(-7L) << endl;
    cout << s.find("n") << " " << s.find('n', 4) << " " << s.rfind("n") << " " << (s.find("zz") == string::npos) << " " << s.find_first_of("_!") << endl;
    s.insert(0, "my "); s.erase(s.size() - 2); s.replace(3, 6, "GPU"); s[0] = toupper(s[0]);
    cout << s << "|" << s.front() << s.back() << s.at(1) << "|" << trim("  padded \t") << "|" << trim("  ") << "|" << endl;
    s.erase(s.begin()); s.insert(s.end(), '.'); s += s; s += s;
    printf("%s %zu\n", s.c_str(), s.length());
    string a = "apple", b("banana");
    cout << (a < b) << (a == "apple") << ("pear" != b) << (a >= b) << (a.compare(b) < 0) << a.compare(0, 3, "app") << endl;
    swap(a, b); b = a; a = 'x'; a.resize(3, 'y');
    cout << a << b << string(b.rbegin(), b.rend()) << string("abcdef", 2) << endl;
    size_t used;
    cout << stoi("  -12px", &used) << " ";
    cout << used << " " << stod("2.5e3") << " " << stof("0.1") << " " << stoul("ff", nullptr, 16) << " " << stoll("9000000000") << endl;
    string_view view = b;
    view.remove_prefix(2);
    cout << view << " " << view.substr(1, 2) << " " << vowels(b) << vowels("queue") << (view == "nana") << string(view) << endl;
    for (char& c : b) c -= 32;
    a.clear();
    cout << b << a.size() << endl;
}
