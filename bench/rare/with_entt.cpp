// EnTT: a group that owns both components, which keeps the matching values at the front of their
// arrays. The entity's other components have arrays of their own and cost nothing, so it has none.
#include "../with_entt.hpp"

#include "rare.h"

#include <vector>

namespace {

struct State {
    entt::registry registry;
    tally total{};
};

void *open_entt(const setting *s) {
    if (!fits_entt(s))
        return nullptr;
    auto *b = new State;
    std::vector<entt::entity> handles(s->entities);
    b->registry.create(handles.begin(), handles.end());
    for (uint32_t i = 0; i < s->entities; i++)
        b->registry.emplace<Position>(handles[i], position_for(i));
    for (uint32_t i = 0; i < rare_count(s); i++)
        b->registry.emplace<Extra>(handles[s->shuffled[i]], extra_for(s->shuffled[i]));
    return b;
}

void prepare_entt(void *context, uint32_t /*round*/) {
    static_cast<State *>(context)->total = {};
}

void run_entt(void *context, uint32_t /*round*/) {
    State &b = *static_cast<State *>(context);
    tally sum = b.total;
    for (int pass = 0; pass < RARE_PASSES; pass++)
        b.registry.group<Position, Extra>().each([&](const Position &position, const Extra &extra) {
            read_rare(&sum, &position, &extra);
        });
    b.total = sum;
}

tally count_entt(void *context) {
    return static_cast<State *>(context)->total;
}

void close_entt(void *context) {
    delete static_cast<State *>(context);
}

} // namespace

const library rare_entt = {"entt", open_entt, prepare_entt, run_entt, count_entt, close_entt};
