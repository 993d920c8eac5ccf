#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>
using namespace std;

void save(ostream& out, int n) { for (int i = 0; i < n; i++) out << i << " " << i * 0.5 << endl; }

int main()
{
    string path = "table.txt";
    {
        ofstream out(path);
        save(out, 2);
    }
    ofstream more;
    more.open(path.c_str(), ios::out | ios::app);
    more << "9 4.5\n";
    more.close();

    ifstream in(path);
    if (!in.is_open()) { cerr << "cannot open" << endl; return 1; }
    int i; float f;
    while (in >> i >> f) cout << i << ":" << f << " ";
    cout << in.eof() << in.fail() << in.bad() << endl;
    in.clear(); in.seekg(0);
    stringstream whole;
    whole << in.rdbuf();
    in.seekg(0, in.beg);
    string again((istreambuf_iterator<char>(in)), istreambuf_iterator<char>());
    cout << whole.str() << (again == whole.str()) << endl;

    vector<float> data = {1.5f, -2, 1e10f};
    ofstream("data.bin", ios::binary).write(reinterpret_cast<const char*>(data.data()), data.size() * sizeof(float));
    ifstream binary("data.bin", ios::binary | ios::ate);
    streamsize size = binary.tellg();
    binary.seekg(0, ios::beg);
    vector<float> back(size / sizeof(float));
    if (binary.read((char*)&back[0], size)) cout << size << " " << (back == data) << " " << binary.get() << endl;

    fstream both(path, ios::in | ios::out);
    both << "7";
    both.seekg(0);
    string line;
    getline(both, line);
    ifstream missing("missing.txt");
    cout << line << " " << !missing << missing.good() << endl;
}
