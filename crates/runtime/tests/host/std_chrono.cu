#include <chrono>
#include <iostream>
#include <thread>
using namespace std::chrono;

class Timer {
    std::chrono::time_point<std::chrono::steady_clock> start_;
public:
    Timer() { start_ = steady_clock::now(); }
    double ms() const { return duration<double, std::milli>(steady_clock::now() - start_).count(); }
};

int main() {
    milliseconds ms(2500);
    microseconds us = ms;
    duration<double> s = ms;
    std::cout << us.count() << " " << s.count() << " " << duration_cast<seconds>(ms).count() << " " << duration_cast<duration<float, std::ratio<60>>>(ms).count() << "\n";
    auto total = minutes(1) + ms - seconds{2};
    total += seconds(1);
    std::cout << total.count() << " " << (total / 2).count() << " " << (1.5 * ms).count() << " " << total / ms << " " << (total % seconds(1)).count()
              << " " << (ms > seconds(2)) << (hours(1) == minutes(60)) << nanoseconds::zero().count() << "\n";
    std::cout << floor<seconds>(ms).count() << ceil<seconds>(ms).count() << round<seconds>(ms).count() << "\n";

    Timer timer;
    auto t0 = std::chrono::high_resolution_clock::now();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    high_resolution_clock::time_point t1 = high_resolution_clock::now();
    std::chrono::duration<float> elapsed = t1 - t0;
    std::cout << (elapsed.count() >= 0.005f) << (timer.ms() >= 5) << (t1 > t0) << (t0 + milliseconds(5) <= t1)
              << (duration_cast<microseconds>(t1 - t0).count() >= 5000) << (system_clock::now().time_since_epoch().count() > 0) << "\n";
}
