// A small game to edit. Swap the bodies of these hooks for calls into your own game.
#include "runback.hpp"

using runback::Json;

constexpr int rooms = 10;

struct MyGame : runback::Game {
  runback::Random random;
  int room = 0, health = 0, potions = 0;

  // Make a new world. Draw all of its randomness from the seed.
  void create(const runback::Setup& setup) override {
    random = runback::Random(setup.seed, "monsters");
    room = 0;
    health = 40;
    potions = setup.options["potions"].integer();
  }

  // The stand-in for a player: it reads the world and returns this tick's inputs.
  Json bot(runback::Random&, long long) override {
    return runback::list({health <= 9 && potions > 0 ? "drink" : "fight"});
  }

  // Move the world on by one tick.
  void tick(const Json& inputs, runback::Link& link) override {
    for (const Json& input : inputs) {
      if (input == "drink") {
        potions -= 1;
        health += 12;
      } else {
        health -= random.integer(0, 13);
        room += 1;
        if (room == rooms / 2 && health > 0) link.emit("milestone", runback::object({{"name", "halfway"}}));
      }
    }
  }

  // An outcome ends the run. Progress lets Runback see a run that is going nowhere.
  runback::Status status(long long) override {
    runback::Status now;
    if (health <= 0) {
      now.outcome = "lost";
      now.reason = "died in room " + std::to_string(room);
    } else if (room == rooms) now.outcome = "won";
    else now.progress = room;
    return now;
  }

  // All of the state, as data. A replay is checked against it.
  Json save() override {
    return runback::object({{"random", random.save()}, {"room", room}, {"health", health}, {"potions", potions}});
  }

  // With this, Runback can go on from any tick.
  void load(const Json& saved, const runback::Setup&) override {
    random.load(saved["random"]);
    room = saved["room"].integer();
    health = saved["health"].integer();
    potions = saved["potions"].integer();
  }

  Json metrics() override { return runback::object({{"health", health}, {"potions", potions}}); }

  const char* invariants() override { return potions < 0 ? "potions are never negative" : nullptr; }
};

int main() {
  MyGame game;
  runback::serve(game);
}
