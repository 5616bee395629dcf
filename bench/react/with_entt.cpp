// EnTT: immediate calls on the component's storage, which spares each a search for it, and a
// listener for each signal.
#include "../with_entt.hpp"

#include "react.h"

#include <entt/entity/mixin.hpp>

#include <vector>

namespace {

struct State {
    setting s{};
    entt::registry registry;
    entt::storage_for_t<Health> &health = registry.storage<Health>();
    std::vector<entt::entity> handles;
    changes list{};
    tally total{};

    void sum_new(entt::entity entity) {
        read_new(&total, &health.get(entity));
    }

    void sum_gone(entt::entity entity) {
        read_gone(&total, &health.get(entity));
    }
};

void *open_entt(const setting *s) {
    if (!fits_entt(s))
        return nullptr;
    auto *b = new State;
    b->s = *s;
    b->handles.resize(s->entities);
    b->registry.create(b->handles.begin(), b->handles.end());
    b->registry.insert<Position>(b->handles.begin(), b->handles.end());
    for (uint32_t i = 0; i < s->entities; i++)
        if (change_for(s, i, 0) != ENTERS)
            b->health.emplace(b->handles[i], first_health(i));
    b->health.on_construct().connect<&State::sum_new>(*b);
    b->health.on_update().connect<&State::sum_new>(*b);
    b->health.on_destroy().connect<&State::sum_gone>(*b);
    return b;
}

void prepare_entt(void *context, uint32_t round) {
    State &b = *static_cast<State *>(context);
    b.total = {};
    list_changes(&b.list, &b.s, round);
}

void run_entt(void *context, uint32_t round) {
    State &b = *static_cast<State *>(context);
    for (uint32_t i = 0; i < b.list.counts[ENTERS]; i++) {
        uint32_t number = b.list.numbers[ENTERS][i];
        b.health.emplace(b.handles[number], health_for(number, round));
    }
    for (uint32_t i = 0; i < b.list.counts[LEAVES]; i++)
        b.health.erase(b.handles[b.list.numbers[LEAVES][i]]);
    for (uint32_t i = 0; i < b.list.counts[IS_MODIFIED]; i++) {
        uint32_t number = b.list.numbers[IS_MODIFIED][i];
        b.health.patch(b.handles[number],
                       [&](Health &health) { health = health_for(number, round); });
    }
}

tally count_entt(void *context) {
    return static_cast<State *>(context)->total;
}

void close_entt(void *context) {
    auto *b = static_cast<State *>(context);
    free_changes(&b->list);
    delete b;
}

} // namespace

const library react_entt = {"entt", open_entt, prepare_entt, run_entt, count_entt, close_entt};
