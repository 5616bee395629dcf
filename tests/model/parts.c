#include "model/parts.h"

/* Kinds in combination. The plain ones are those that all tests share. */

SHOAL_TAG(Stunned, SHOAL_ENABLEABLE);

typedef struct {
    int32_t place;
} Waypoint;
SHOAL_COMPONENT(Waypoint, SHOAL_BUFFER(3), SHOAL_ENABLEABLE, SHOAL_I32(place));

typedef Hit Debt;
SHOAL_COMPONENT(Debt, SHOAL_BUFFER(1), SHOAL_CLEANUP, SHOAL_ENTITY(from), SHOAL_I32(amount));

typedef struct {
    int32_t number;
} Zone;
SHOAL_COMPONENT(Zone, SHOAL_SHARED, SHOAL_CLEANUP, SHOAL_I32(number), SHOAL_DEFAULT(1));

#define DECLARATION(T) T##_shoal_type

const part_info PARTS[PART_COUNT] = {
    [HEALTH] = {DECLARATION(Health), DATA, 12, 100},
    [TARGET] = {DECLARATION(Target), DATA | REFERS, 8},
    [MARKED] = {DECLARATION(Marked), 0, 6},
    [SHIELD] = {DECLARATION(Shield), DATA | ENABLEABLE, 6},
    [TEAM] = {DECLARATION(Team), DATA | SHARED, 6},
    [HIT] = {DECLARATION(Hit), DATA | REFERS | BUFFER, 8},
    [SOCKET] = {DECLARATION(Socket), DATA | CLEANUP | UNCLONED, 4},
    [STUNNED] = {DECLARATION(Stunned), ENABLEABLE, 4},
    [WAYPOINT] = {DECLARATION(Waypoint), DATA | BUFFER | ENABLEABLE, 6},
    [DEBT] = {DECLARATION(Debt), DATA | REFERS | BUFFER | CLEANUP | UNCLONED, 3},
    [ZONE] = {DECLARATION(Zone), DATA | SHARED | CLEANUP | UNCLONED, 3, 1},
    [DISABLED] = {DECLARATION(shoal_disabled), CASCADES | HIDES, 4},
    [PREFAB] = {DECLARATION(shoal_prefab), CASCADES | HIDES | UPROOTS | PERMANENT | UNCLONED, 4},
    [PARENT] = {DECLARATION(shoal_parent), MANAGED | UNCLONED, 1},
    [DESTROYED] = {DECLARATION(shoal_destroyed), MANAGED, 1},
};

void store_cell(part which, void *items, size_t index, cell content) {
    if (part_is(which, REFERS))
        ((Hit *)items)[index] = (Hit){content.entity, content.number};
    else
        ((int32_t *)items)[index] = content.number;
}

cell load_cell(part which, const void *items, size_t index) {
    if (!part_is(which, REFERS))
        return (cell){.number = ((const int32_t *)items)[index]};
    const Hit *hit = (const Hit *)items + index;
    return (cell){hit->from, hit->amount};
}
