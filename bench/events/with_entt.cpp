// EnTT: a pass over the storage fills the dispatcher's queue, whose update calls two listeners.
#include "../with_entt.hpp"

#include "events.h"

#include <entt/signal/dispatcher.hpp>

namespace {

struct State {
    entt::registry registry;
    entt::dispatcher dispatcher;
    tally total{};

    void sum_victim(const Hit &hit) {
        read_victim(&total, &hit);
    }

    void sum_amount(const Hit &hit) {
        read_amount(&total, &hit);
    }
};

void *open_entt(const setting *s) {
    if (!fits_entt(s))
        return nullptr;
    auto *b = new State;
    for (uint32_t i = 0; i < s->entities; i++)
        b->registry.emplace<Identity>(b->registry.create(), Identity{i, 0});
    b->dispatcher.sink<Hit>().connect<&State::sum_victim>(*b);
    b->dispatcher.sink<Hit>().connect<&State::sum_amount>(*b);
    return b;
}

void prepare_entt(void *context, uint32_t /*round*/) {
    static_cast<State *>(context)->total = {};
}

void run_entt(void *context, uint32_t round) {
    State &b = *static_cast<State *>(context);
    for (const Identity &identity : b.registry.storage<Identity>())
        if (is_hit(identity.number, round))
            b.dispatcher.enqueue(hit_for(identity.number, round));
    b.dispatcher.update<Hit>();
}

tally count_entt(void *context) {
    return static_cast<State *>(context)->total;
}

void close_entt(void *context) {
    delete static_cast<State *>(context);
}

} // namespace

const library events_entt = {"entt", open_entt, prepare_entt, run_entt, count_entt, close_entt};
