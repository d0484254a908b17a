// A game whose tick does WORK steps. With RUNS too, it loops by itself, with no JSON.
#include "runback.hpp"

using runback::Json;

struct Counter : runback::Game {
  static constexpr int ticks = 3600;
  long long work = 0, value = 0, steps = 0;

  void step(bool isLeft) {
    value += isLeft ? 4 : 5;
    for (long long left = work; left > 0; left--) value = (value * 1103515245 + 12345) % 2147483647;
    steps++;
  }

  void create(const runback::Setup& setup) override { value = setup.seed, steps = 0; }
  Json bot(runback::Random&, long long) override { return runback::list({value & 1 ? "left" : "right"}); }
  void tick(const Json& inputs, runback::Link&) override { step(inputs.at(0) == "left"); }
  Json save() override { return runback::object({{"value", value}, {"steps", steps}}); }
  Json metrics() override { return runback::object({{"steps", steps}}); }

  runback::Status status(long long) override {
    runback::Status now;
    if (steps == ticks) now.outcome = "won";
    else now.progress = static_cast<double>(steps / 60);
    return now;
  }
};

int main(int, char** words) {
  Counter game;
  game.work = std::atoll(words[1]);
  if (runback::isLinked()) runback::serve(game);
  for (int runs = std::atoi(words[2]); runs > 0; runs--) {
    game.create({"default", runs, {}});
    while (game.steps < Counter::ticks) game.step(game.value & 1);
    std::printf("%lld\n", game.value);
  }
}
