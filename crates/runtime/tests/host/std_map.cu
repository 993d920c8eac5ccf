#include <cstdlib>
#include <iostream>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>
using namespace std;

int main() {
    map<string, int> counts;
    istringstream text("the grid has blocks and the blocks have the threads");
    for (string word; text >> word;) counts[word]++;
    for (map<string, int>::const_iterator it = counts.begin(); it != counts.end(); ++it) cout << it->first << ":" << it->second << " ";
    cout << counts.size() << counts.count("grid") << counts.count("warp") << counts.at("the") << endl;
    auto result = counts.insert({"the", 0});
    counts.insert(make_pair("warp", 32)); counts.emplace("lane", 1); counts.erase("and");
    cout << result.second << result.first->second << counts.begin()->first << counts.rbegin()->first << counts.lower_bound("i")->first << endl;

    map<int, vector<int>, greater<int>> groups = {{1, {1}}, {9, {}}};
    for (int i = 0; i < 7; i++) groups[i % 3].push_back(i);
    auto copy = groups;
    groups.clear();
    for (auto& [key, members] : copy) cout << key << "#" << members.size() << " ";
    cout << groups.empty() << endl;

    set<int> s;
    multiset<int> bag;
    for (int i = 0; i < 2000; i++) {
        int x = rand() % 300;
        if (i % 3) s.insert(x), bag.insert(x); else s.erase(x), bag.erase(x);
    }
    for (auto it = s.begin(); it != s.end();) { if (*it % 2) it = s.erase(it); else ++it; }
    unsigned digest = 0;
    for (int x : s) digest = digest * 31 + x;
    for (int x : bag) digest = digest * 31 + x;
    cout << s.size() << " " << bag.size() << " " << digest << " " << *s.upper_bound(100) << " " << *prev(s.end()) << " " << bag.count(*bag.begin()) << endl;
    multimap<int, char> letters{{2, 'b'}, {1, 'a'}, {2, 'c'}};
    for (auto range = letters.equal_range(2); range.first != range.second; ++range.first) cout << range.first->second;
    set<pair<int, int>> cells{{1, 2}, {0, 5}, {1, 2}};
    vector<pair<int, int>> listed(cells.begin(), cells.end());
    cout << listed.size() << listed[0].second << (s == s) << endl;
}
