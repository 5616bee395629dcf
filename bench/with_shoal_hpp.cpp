// Shoal through shoal.hpp: `iterate` with a lambda, in the world that the C adapter sets up.
#include "shoal/shoal.hpp"

#include "bench.h"

extern "C" {
#include "with_shoal.h"
}

namespace {

void *open_hpp(const setting *s) {
    return s->workload == ITERATE ? shoal_library.open(s) : nullptr;
}

void run_hpp(void *state, uint32_t /* round */) {
    shoal::world_ref world = world_of(state);
    world.schedule(
        [](Position &position, const Velocity &velocity) { advance(&position, &velocity); });
    world.update(0);
}

} // namespace

const library shoal_hpp_library = {
    "shoal.hpp",
    open_hpp,
    [](void *state, uint32_t round) { shoal_library.prepare(state, round); },
    run_hpp,
    [](void *state) { return shoal_library.count(state); },
    [](void *state) { shoal_library.close(state); }};
