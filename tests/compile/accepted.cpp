/* This must compile without a warning. */
#include "firsts.h"

namespace {
struct Counted {
    int32_t copies = 0;
    Counted() = default;
    Counted(const Counted &other) : copies(other.copies + 1) {}
};
SHOAL_COMPONENT(Counted, SHOAL_I32(copies));
} // namespace

void give_values(shoal_world *world, shoal_entity entity, const Counts *counts);

void give_values(shoal_world *world, shoal_entity entity, const Counts *counts) {
    shoal_set(world, entity, Counts, {1, 2});
    shoal_set(world, entity, Counts, *counts);
    shoal_set(world, entity, Counted, Counted());
}
