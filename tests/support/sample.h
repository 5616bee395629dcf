/* A small world with something of everything: each kind of component, a prefab, free slots, an
 * entity that awaits cleanup, a system with state, and commands of each kind waiting at a barrier.
 */
#ifndef TEST_SAMPLE_H
#define TEST_SAMPLE_H

#include "support/components.h"

typedef struct Label {
    char text[12];
    uint8_t mood;
    double weight;
} Label;
SHOAL_COMPONENT(Label, SHOAL_TEXT(text), SHOAL_ENUM(mood, "calm cross"), SHOAL_F64(weight),
                SHOAL_DEFAULT(1.5));

typedef Target Mark;
SHOAL_COMPONENT(Mark, SHOAL_SPARSE, SHOAL_ENABLEABLE, SHOAL_ENTITY(entity), SHOAL_I32(weight));

/* Adds the system "Counter", whose Health state counts its runs. */
void add_sample_system(shoal_world *world);
void fill_sample(shoal_world *world, bool with_hierarchy);

typedef Health Bonus;
SHOAL_COMPONENT(Bonus, SHOAL_BOUNDED_EVENT(8), SHOAL_I32(points));
typedef Target Leash;
SHOAL_COMPONENT(Leash, SHOAL_LINK(entity, SHOAL_REMOVE_LINK), SHOAL_I32(weight));

/* Adds a reaction and a reader, which make an entity of each old Health and each Bonus. */
void add_sample_followers(shoal_world *world);
/* Adds to a sample what version 1 of the format could not hold. */
void extend_sample(shoal_world *world);

#endif
