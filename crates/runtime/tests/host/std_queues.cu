#include <algorithm>
#include <deque>
#include <iostream>
#include <list>
#include <queue>
#include <stack>
#include <string>
#include <vector>
using namespace std;

int main() {
    const int n = 500;
    vector<int> level(n, -1);
    queue<int> frontier;
    frontier.push(0); level[0] = 0;
    while (!frontier.empty()) {
        int u = frontier.front(); frontier.pop();
        for (int v : {(u * 2 + 1) % n, (u + 7) % n})
            if (level[v] < 0) { level[v] = level[u] + 1; frontier.push(v); }
    }
    cout << *max_element(level.begin(), level.end()) << " " << level[n - 1] << endl;

    priority_queue<int> largest;
    priority_queue<pair<int, string>, vector<pair<int, string>>, greater<>> soonest;
    auto by_tens = [](int a, int b) { return a / 10 < b / 10; };
    priority_queue<int, vector<int>, decltype(by_tens)> tens(by_tens);
    for (int x : {31, 4, 15, 92, 35, 38, 12}) { largest.push(x); tens.push(x); soonest.emplace(x % 10, to_string(x)); }
    for (; !tens.empty(); tens.pop(), largest.pop(), soonest.pop()) cout << largest.top() << "/" << tens.top() << "/" << soonest.top().second << " ";
    stack<char> open;
    for (char c : string("([{}")) { if (c == '}') open.pop(); else open.push(c); }
    cout << open.top() << open.size() << endl;

    deque<int> d = {1, 2, 3};
    int& kept = d[1];
    for (int i = 0; i < 200; i++) { d.push_front(-i); d.push_back(i); }
    cout << kept << " ";
    for (int i = 0; i < 150; i++) d.pop_front(), d.pop_back();
    sort(d.begin(), d.end(), greater<int>());
    d.erase(d.begin() + 1); d.insert(d.begin() + 2, 1000);
    cout << d.size() << " " << d.front() << " " << d[2] << " " << d.back() << endl;

    list<string> l = {"c", "a"};
    l.push_front("d"); l.insert(next(l.begin()), "b"); l.push_back("a");
    l.sort(); l.unique(); l.reverse(); l.remove("c");
    for (auto& s : l) cout << s;
    cout << l.size() << endl;
}
