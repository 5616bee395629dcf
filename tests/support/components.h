/* One component of each kind. */
#ifndef TEST_COMPONENTS_H
#define TEST_COMPONENTS_H

#include "shoal/shoal.h"

typedef struct {
    int32_t points;
} Health;
SHOAL_COMPONENT(Health, SHOAL_I32(points), SHOAL_DEFAULT(100));

typedef struct {
    shoal_entity entity;
    int32_t weight;
} Target;
SHOAL_COMPONENT(Target, SHOAL_ENTITY(entity), SHOAL_I32(weight));

SHOAL_TAG(Marked);

typedef struct {
    int32_t strength;
} Shield;
SHOAL_COMPONENT(Shield, SHOAL_ENABLEABLE, SHOAL_I32(strength));

typedef struct {
    int32_t side;
} Team;
SHOAL_COMPONENT(Team, SHOAL_SHARED, SHOAL_I32(side));

typedef struct {
    shoal_entity from;
    int32_t amount;
} Hit;
SHOAL_COMPONENT(Hit, SHOAL_BUFFER(2), SHOAL_ENTITY(from), SHOAL_I32(amount));

typedef struct {
    int32_t id;
} Socket;
SHOAL_COMPONENT(Socket, SHOAL_CLEANUP, SHOAL_I32(id));

#endif
