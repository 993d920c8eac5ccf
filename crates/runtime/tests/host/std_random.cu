#include <algorithm>
#include <cstdio>
#include <iomanip>
#include <iostream>
#include <random>

template <class Engine, class Distribution> void draw(Engine& engine, Distribution distribution, int digits = 17) {
  std::cout << std::setprecision(digits);
  for (int i = 0; i < 3; i++) std::cout << distribution(engine) << " ";
  std::cout << "\n";
}

template <class Engine> void all(Engine engine) {
  std::cout << engine() << " " << Engine::min() << " " << Engine::max() << "\n";
  engine.discard(1000);
  draw(engine, std::uniform_int_distribution<>(1, 6));
  draw(engine, std::uniform_int_distribution<int>(-2000000000, 2000000000));
  draw(engine, std::uniform_int_distribution<long long>(-5, 1LL << 50));
  draw(engine, std::uniform_int_distribution<unsigned long>());
  draw(engine, std::uniform_real_distribution<float>(-1.0f, 1.0f));
  draw(engine, std::uniform_real_distribution<>{0, 100});
  draw(engine, std::normal_distribution<float>(0, 1), 6);
  draw(engine, std::normal_distribution<double>(5, 2), 12);
  draw(engine, std::bernoulli_distribution(0.4));
  draw(engine, std::exponential_distribution<>(2), 12);
  draw(engine, std::lognormal_distribution<>(0, 0.5), 12);
  draw(engine, std::discrete_distribution<>({1, 5, 2, 2}));
  for (int n : {9, 10}) {
    std::vector<int> v(n);
    std::iota(v.begin(), v.end(), 0);
    std::shuffle(v.begin(), v.end(), engine);
    for (int x : v) std::cout << x;
    std::cout << "\n";
  }
}

int main() {
  all(std::mt19937(42));
  all(std::mt19937_64{});
  all(std::default_random_engine());
  all(std::minstd_rand(7));
  std::seed_seq seeds{1, 2, 3};
  std::mt19937 seeded(seeds);
  std::default_random_engine small(seeds);
  std::cout << seeded() << " " << small() << "\n";
  std::random_device rd;
  std::mt19937 gen(rd());
  std::uniform_real_distribution<float> dis(0.f, 1.f);
  float x = dis(gen);
  gen.seed(1);
  printf("%d %lu\n", x >= 0 && x < 1, gen());
}
