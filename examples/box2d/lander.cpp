// A lander on Box2D 2.4, which must come to rest on its pad. The game owns its loop, as an engine does.
#include <box2d/box2d.h>

#include <cmath>
#include <optional>

#include "runback.hpp"

using runback::Json;

constexpr float padHalfWidth = 2, safeSpeed = 2.5f, mainThrust = 16, sideThrust = 5;

class Lander : public runback::Game, b2ContactListener {
 public:
  void create(const runback::Setup& setup) override {
    random = runback::Random(setup.seed, "weather");
    fuel = static_cast<int>(setup.options["fuel"].integer());
    strongestGust = static_cast<float>(setup.options["wind"].number());
    gust = impact = 0;
    physics.emplace(b2Vec2(0, -10));
    physics->SetContactListener(this);
    addBox(b2_staticBody, {0, -1}, 100, 1);
    ship = addBox(b2_dynamicBody, {12 * signedDraw(), 20}, 0.5f, 0.5f);
    ship->SetLinearVelocity({2 * signedDraw(), 0});
  }

  void step(const Json& inputs, runback::Link& link) {
    if (link.tick() % 60 == 0) gust = strongestGust * signedDraw();
    b2Vec2 push(impact > 0 ? 0 : gust, 0);
    for (const Json& input : inputs) {
      if (fuel == 0) break;
      push += input == "up" ? b2Vec2(0, mainThrust) : b2Vec2(input == "left" ? -sideThrust : sideThrust, 0);
      if (--fuel == 0) link.emit("out of fuel");
    }
    if (push.LengthSquared() > 0) ship->ApplyForceToCenter(ship->GetMass() * push, true);
    physics->Step(1.0f / 60, 8, 3);
  }

  runback::Status status(long long) override {
    runback::Status now;
    now.state = impact > 0 ? "down" : "flying";
    if (impact > safeSpeed) {
      now.outcome = "lost";
      now.reason = "hit the ground too hard";
    } else if (!ship->IsAwake()) {
      const bool isOnPad = std::abs(ship->GetPosition().x) < padHalfWidth;
      now.outcome = isOnPad ? "won" : "lost";
      now.reason = isOnPad ? "" : "missed the pad";
    }
    return now;
  }

  Json bot(runback::Random&, long long) override {
    Json inputs = runback::list();
    if (impact > 0) return inputs;
    const b2Vec2 at = ship->GetPosition(), speed = ship->GetLinearVelocity();
    if (speed.y < -1 - 0.4f * at.y) inputs.push("up");
    const float drift = speed.x + 0.6f * at.x;
    if (std::abs(drift) > 0.5f) inputs.push(drift > 0 ? "left" : "right");
    return inputs;
  }

  Json moves(runback::Random&) override { return runback::list({"up", "left", "right"}); }

  // Box2D cannot restore its contacts, so there is no load, and Runback replays from the seed.
  Json save() override {
    const b2Vec2 at = ship->GetPosition(), speed = ship->GetLinearVelocity();
    const Json body = runback::object(
        {{"x", at.x}, {"y", at.y}, {"angle", ship->GetAngle()}, {"vx", speed.x}, {"vy", speed.y}});
    return runback::object(
        {{"ship", body}, {"fuel", fuel}, {"gust", gust}, {"impact", impact}, {"random", random.save()}});
  }

  Json agents() override {
    const b2Vec2 at = ship->GetPosition();
    return runback::list({runback::object({{"id", "ship"}, {"x", at.x}, {"y", -at.y}, {"still", impact > 0}})});
  }

  Json metrics() override { return runback::object({{"fuel", fuel}, {"impact", impact}}); }

  const char* invariants() override { return ship->GetPosition().y > 0 ? nullptr : "the ship is above ground"; }

 private:
  std::optional<b2World> physics;
  b2Body* ship = nullptr;
  runback::Random random;
  int fuel = 0;
  float strongestGust = 0, gust = 0, impact = 0;

  float signedDraw() { return static_cast<float>(2 * random.next() - 1); }

  b2Body* addBox(b2BodyType type, b2Vec2 position, float halfWidth, float halfHeight) {
    b2BodyDef definition;
    definition.type = type;
    definition.position = position;
    b2PolygonShape shape;
    shape.SetAsBox(halfWidth, halfHeight);
    b2Body* body = physics->CreateBody(&definition);
    body->CreateFixture(&shape, 1)->SetFriction(0.9f);
    return body;
  }

  void BeginContact(b2Contact*) override { impact = std::fmax(impact, ship->GetLinearVelocity().Length()); }
};

int main() {
  Lander game;
  runback::Link link(game);
  for (;;) game.step(link.frame(), link);
}
