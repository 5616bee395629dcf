/* A naive world: an array of structs, and each operation done one at a time as the manual says.
 * Entities are numbers from one, which are never used again. */
#ifndef TEST_MODEL_H
#define TEST_MODEL_H

#include "support/components.h"

typedef enum part {
    HEALTH,
    TARGET,
    MARKED,
    SHIELD,
    TEAM,
    HIT,
    SOCKET,
    DISABLED,
    PREFAB,
    PART_COUNT
} part;

typedef enum verb {
    CREATE,
    INSTANTIATE,
    CHILD,
    DESTROY,
    ADD,
    ADD_VALUE,
    SET,
    APPEND,
    ENABLE,
    REMOVE,
    SET_PARENT,
    VERB_COUNT
} verb;

enum { KEPT_HITS = 10, NOBODY = -1 /* What a refused spawn is, where it differs from null. */ };

typedef struct value {
    int32_t number;
    int entity;
} value;

typedef struct creature {
    shoal_life life;
    shoal_entity handle; /* Null until it has been matched with the real one. */
    bool has[PART_COUNT], shield_off;
    value values[PART_COUNT];
    size_t hit_count;
    value hits[KEPT_HITS];
    int parent, first, last, next, previous;
    int copy; /* While it is being cloned. */
} creature;

typedef struct model {
    creature *all;
    int count, capacity;
} model;

/* Entities with `with`, without `without`, and unless it is negative, of `side`. */
typedef struct selector {
    part with, without;
    int32_t side;
} selector;

typedef struct edit {
    verb verb;
    part part;
    value value;
    size_t count; /* Of items, each with the next number; for ENABLE, on or off. */
} edit;

const shoal_type *type_of(part which);
void model_copy(model *to, const model *from);
bool model_alive(const model *m, int id);
int model_create(model *m);
/* Every entity of the source's tree has its clone in `copy` afterwards. */
int model_instantiate(model *m, int source);
bool model_holds(const model *m, int root, int id);
shoal_status model_edit(model *m, int id, edit change);
void model_edit_all(model *m, selector which, edit change);

/* Null if the world is the model; otherwise how it is not. This matches the clones' handles. */
const char *model_mismatch(model *m, shoal_world *world);

#endif
