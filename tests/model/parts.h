/* The components that the model knows, and the traits by which it treats them. A new kind of
 * component is a trait here, a row in the table, and a rule wherever the trait matters. */
#ifndef TEST_PARTS_H
#define TEST_PARTS_H

#include "support/components.h"

#include <stdatomic.h>

typedef enum part {
    HEALTH,
    TARGET,
    MARKED,
    SHIELD,
    TEAM,
    HIT,
    SOCKET,
    STUNNED,
    WAYPOINT,
    DEBT,
    ZONE,
    BURNING,
    WET,
    HASTE,
    PURSUIT,
    SELECTED,
    AIM,
    VOICE,
    BODY,
    DISABLED,
    PREFAB,
    PARENT,
    DESTROYED,
    PART_COUNT
} part;

typedef enum trait {
    DATA = 1 << 0,   /* It holds a number. */
    REFERS = 1 << 1, /* It holds an entity ahead of that number, as Hit does. */
    ENABLEABLE = 1 << 2,
    SHARED = 1 << 3,
    BUFFER = 1 << 4,
    CLEANUP = 1 << 5,
    UNCLONED = 1 << 6,   /* Clones go without it. */
    CASCADES = 1 << 7,   /* Adding or removing it does the same to all descendants. */
    HIDES = 1 << 8,      /* Only a query that names it matches its entity. */
    UPROOTS = 1 << 9,    /* An entity that gains it leaves its parent. */
    PERMANENT = 1 << 10, /* It cannot be removed. */
    MANAGED = 1 << 11,   /* Only the library changes it. */
    SPARSE = 1 << 12,    /* Adding or removing it moves no row. */
    LOCAL = 1 << 13,     /* Its commands play last, and no snapshot holds it. */
    OWNED = 1 << 14      /* It has hooks, with a `clone` unless it is UNCLONED. */
} trait;

typedef struct part_info {
    const shoal_type *(*type)(void);
    uint32_t traits;
    uint32_t weight; /* How often it is chosen, against the others. */
    int32_t initial; /* The default of its number. */
} part_info;

extern const part_info PARTS[PART_COUNT];

static inline const shoal_type *type_of(part which) {
    return PARTS[which].type();
}

/* Whether the part has any of these traits. */
static inline bool part_is(part which, uint32_t traits) {
    return PARTS[which].traits & traits;
}

/* One value or buffer item as the real world holds it, whatever the part. */
typedef struct cell {
    shoal_entity entity;
    int32_t number;
} cell;

/* Each works on item `index` of an array of the part's type. */
void store_cell(part which, void *items, size_t index, cell content);
cell load_cell(part which, const void *items, size_t index);

/* Gives the owned parts hooks that keep `live` at the number of their values. */
void own_parts(shoal_world *world, atomic_long *live);

#endif
