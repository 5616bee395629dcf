/* A naive world: an array of structs, and each operation done one at a time as the manual says.
 * Entities are numbers from one, which only a restore frees again. Nothing here calls the library.
 *
 * model.c has the entities and their trees, and edit.c the rules of each edit. */
#ifndef TEST_MODEL_H
#define TEST_MODEL_H

#include "model/basics.h"
#include "model/parts.h"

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

enum { NOBODY = -1 /* What a refused spawn is, where it differs from null. */ };

typedef struct value {
    int32_t number;
    int entity;
} value;

/* What one entity has of one part. */
typedef struct holding {
    bool has, off;
    bool written;          /* Since the change filters last looked. */
    uint32_t first, count; /* Among the model's values. Only a buffer has several. */
} holding;

typedef struct creature {
    shoal_life life;
    shoal_entity handle; /* Null until it has been matched with the real one. */
    uint64_t birth;      /* No other creation has it, even one that is replayed after a restore. */
    holding parts[PART_COUNT];
    bool moved; /* It was made, or changed its archetype, since the change filters last looked. */
    int parent, first, last, next, previous;
    int copy; /* Its latest clone. */
} creature;

typedef struct model {
    creature *all;
    int count;
    value *values; /* None is ever overwritten, so clones can share them. */
    uint32_t value_count;
    size_t capacity, value_capacity;
    uint64_t population; /* With those that await cleanup. */
    uint64_t limit;
    uint64_t births; /* A restore does not rewind it. */
} model;

typedef enum role { UNUSED, REQUIRED, IN_ANY_STATE, EXCLUDED, ONE_OF, OPTIONAL, ROLE_COUNT } role;

typedef struct demand {
    part part;
    role role;
} demand;

enum { MOST_DEMANDS = 4 };

/* A query, whose unused demands come last. Unless `number` is negative, the first part is shared
 * and required, and must equal it. */
typedef struct selector {
    demand demands[MOST_DEMANDS];
    int32_t number;
} selector;

typedef struct edit {
    verb verb;
    part part;
    value value;  /* For SET_PARENT, its entity is the parent. */
    size_t count; /* Of items, each with the next number; for ENABLE, on or off. */
} edit;

model model_empty(uint64_t limit);
void model_free(model *m);
void model_copy(model *to, const model *from);
void model_push_value(model *m, value item);
/* Makes `m` a copy of `past`, but for the local parts, which stay on the entities that both have.
 * A local reference to any other entity becomes NOBODY. Returns how many entities lost a local part
 * although `past` has another entity under the same number and handle. */
uint64_t model_restore(model *m, const model *past);
/* Makes `m` a copy of `past` in which every entity is new, and has no local parts. */
void model_load(model *m, const model *past);
/* How many parts with one of these traits all the entities have. */
long model_count_parts(const model *m, uint32_t traits);

bool model_alive(const model *m, int id);
bool model_holds(const model *m, int root, int id);
/* The entity after `id` in a walk of the tree, parents first; zero at the end. */
int model_next_in_tree(const model *m, int root, int id);
void model_move_under(model *m, int id, int parent);

/* Whether `count` more clones of `source` fit, or with a source of zero, new entities. */
bool model_has_room(const model *m, int source, size_t count);
int model_create(model *m);
/* Every entity of the source's tree has its clone in `copy` afterwards. */
int model_instantiate(model *m, int source);
/* Entity `id` of `from` becomes `id` plus the count that `m` had. Its handle is left null. */
shoal_status model_merge(model *m, const model *from);

/* What is wrong with an edit as such, whatever its entity. */
shoal_status model_check_kind(edit change);
shoal_status model_edit(model *m, int id, edit change);
/* Edits `count` entities from `first` on, or if one of them would refuse, none. */
shoal_status model_edit_many(model *m, int first, size_t count, edit change);
bool model_selects(const model *m, int id, selector which);
shoal_status model_edit_all(model *m, selector which, edit change);

#endif
