// EnTT: groups. A component can have one owner, so each group owns what is still free.
#include "../with_entt.hpp"

#include "seven.h"

#include <vector>

namespace {

struct State {
    setting s;
    entt::registry registry;
    std::vector<entt::entity> handles;

    explicit State(const setting &chosen) : s(chosen), handles(s.entities) {
        registry.create(handles.begin(), handles.end());
    }

    void prepare(uint32_t /*round*/) {
        for (uint32_t number = 0; number < s.entities; number++) {
            creature c = creature_for(number);
#define RESET(T, member, has) \
    if (has)                  \
        registry.emplace_or_replace<T>(handles[number], c.member);
            SEVEN_PARTS(RESET)
        }
    }

    void run(uint32_t /*round*/) {
        auto movers = registry.group<Spot, Heading>();
        auto timed = registry.group<Timer>(entt::get<Spot, Heading>);
        auto living = registry.group<Life, Role, Sprite>(entt::get<Spot>);
        auto wounded = registry.group<Wound>(entt::get<Life>);
        for (uint32_t frame = frames_for(&s); frame > 0; frame--) {
            movers.each([](Spot &spot, Heading &heading) { travel(&spot, &heading); });
            timed.each([](Timer &timer, Spot &spot, Heading &) { tick(&timer, &spot); });
            timed.each([](Timer &timer, Spot &, Heading &heading) { steer(&heading, &timer); });
            living.each([](Life &life, Role &role, Sprite &, Spot &) { revive(&life, &role); });
            wounded.each([](Wound &wound, Life &life) { hurt(&life, &wound); });
            living.each([](Life &life, Role &, Sprite &sprite, Spot &) { dress(&sprite, &life); });
            living.each([](Life &, Role &, Sprite &sprite, Spot &spot) { draw(&sprite, &spot); });
        }
    }

    tally count() {
        tally total{};
        for (uint32_t number = 0; number < s.entities; number++) {
            creature c = creature_for(number);
#define FETCH(T, member, has) \
    if (has)                  \
        c.member = registry.get<T>(handles[number]);
            SEVEN_PARTS(FETCH)
            tally_creature(&total, &c);
        }
        return total;
    }
};

} // namespace

const library seven_entt = entt_adapter<State>();
