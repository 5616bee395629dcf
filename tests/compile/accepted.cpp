/* This must compile without a warning. */
extern "C" {
#include "firsts.h"
#include "shoal/app.h"
#include "shoal/binding.h"
#include "shoal/save.h"
#include "shoal/viewer.h"
#include "shoal/visual.h"
}

/* One struct may have several names, and a declaration may stand in a class. */
typedef Counts Scores;
SHOAL_COMPONENT(Scores, SHOAL_I32(low), SHOAL_I32(high));

struct Game {
    struct Round {
        Counts counts[2];
    };
    SHOAL_COMPONENT(Round, SHOAL_STRUCT(counts, Counts));
};

/* A default need not be a constant. */
double usual_mass();
struct Body {
    float mass;
};
SHOAL_COMPONENT(Body, SHOAL_F32(mass), SHOAL_DEFAULT(usual_mass()));

struct Voice {
    int channel;
    ~Voice();
};
SHOAL_COMPONENT(Voice, SHOAL_OWNED);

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
