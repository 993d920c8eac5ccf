#include <iostream>
#include <stdexcept>
#include <string>

struct LaunchError : public std::runtime_error {
    int code;
    LaunchError(int code) : std::runtime_error("launch failed with " + std::to_string(code)), code(code) {}
};

int checked_blocks(int n) {
    if (n <= 0) throw std::invalid_argument("n must be positive");
    if (n > 1 << 30) throw LaunchError(9);
    return (n + 255) / 256;
}

int main() {
    try {
        std::cout << checked_blocks(1000) << std::endl;
    } catch (const LaunchError& e) {
        std::cerr << e.code << std::endl;
        return 1;
    } catch (const std::exception& e) {
        std::cerr << e.what() << std::endl;
        return 1;
    } catch (...) {
        throw;
    }
    LaunchError error(2);
    const std::exception& base = error;
    std::cout << base.what() << std::endl;
}
