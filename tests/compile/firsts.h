/* Components that begin with each sort of member. */
#ifndef TEST_FIRSTS_H
#define TEST_FIRSTS_H

#include "shoal/transform.h"

typedef struct Counts {
    int32_t low, high;
} Counts;
SHOAL_COMPONENT(Counts, SHOAL_I32(low), SHOAL_I32(high));

typedef struct Flag {
    bool on;
} Flag;
SHOAL_COMPONENT(Flag, SHOAL_BOOL(on));

typedef struct Handle {
    void *address;
} Handle;
SHOAL_COMPONENT(Handle, SHOAL_IGNORED(address));

typedef struct Caption {
    const char *text;
} Caption;
SHOAL_COMPONENT(Caption, SHOAL_IGNORED(text));

typedef struct Aim {
    shoal_entity at;
} Aim;
SHOAL_COMPONENT(Aim, SHOAL_ENTITY(at));

typedef union Either {
    uint8_t small;
    uint32_t large;
} Either;
SHOAL_COMPONENT(Either);

typedef float Mass;
SHOAL_COMPONENT(Mass);

#endif
