/* A step is one operation, right or wrong. It is chosen at random (choose.c), done to the real
 * world by calls (call.c) or by commands (record.c), and done to the model (expect.c). */
#ifndef TEST_STEP_H
#define TEST_STEP_H

#include "model/model.h"

enum { MOST_STEPS = 192, MOST_ITEMS = 5 };

/* An entity of the model, or if negative, what an earlier step made. */
typedef int reference;

static inline reference made_by(uint32_t step_index) {
    return -1 - (int)step_index;
}

/* How a step reaches the real world. */
typedef enum way {
    ONE_BY_ONE,
    AS_ARRAY,   /* One `_many` call, which is all or nothing. */
    ON_QUERY,   /* One `_all` call. */
    BY_POINTER, /* Through shoal_edit or shoal_edit_buffer. */
    BY_LOOKUP,  /* A job writes through lookups. */
    BY_ROWS,    /* A job writes the rows of a query. */
    WAY_COUNT
} way;

/* Who records a step, which decides whose placeholders it can use. */
typedef struct author {
    uint32_t requester; /* A system, or zero for the caller outside any. */
    uint32_t writer;    /* A batch, or zero for the main thread. */
    bool in_frame;      /* It records during the frame, and so again after a restore. */
    bool late;          /* It is recorded after some steps that play after it. */
} author;

typedef struct step {
    edit change;
    way way;
    reference target, other; /* `other` is the parent, the part, or the entity in the value. */
    uint32_t repeat;         /* Over consecutive entities, or spawns. */
    bool numbers;            /* A spawn gives each entity its number. */
    part numbered;           /* The part that holds that number. */
    selector which;          /* For ON_QUERY and BY_ROWS. */
    author by;
    shoal_entity made; /* The first placeholder. */
    int id;            /* What the model made of it. */
    bool dropped;      /* A restore has dropped its commands. */
} step;

/* A world, its model, and the steps that are being done to both. */
typedef struct pair {
    shoal_world *world;
    model model;
    dice *dice;
    uint32_t crowd; /* The most entities that one step spawns or names. */
    step steps[MOST_STEPS];
    uint32_t step_count;
    shoal_entity *handles; /* Room for a crowd, which a call takes or gives. */
} pair;

static inline bool is_spawn(verb what) {
    return what == CREATE || what == INSTANTIATE;
}

static inline bool is_local(const step *s) {
    verb what = s->change.verb;
    bool names_part = !is_spawn(what) && what != CHILD && what != DESTROY && what != SET_PARENT;
    return names_part && part_is(s->change.part, LOCAL);
}

/* Choosing. */

/* A part that has one of these traits, or with none, any part. */
part choose_part(pair *p, uint32_t traits);
int choose_entity(pair *p);
/* A query whose first term is on that part, and does not exclude it. */
selector choose_selector(pair *p, part first);
/* Replaces the steps by one that can be done at once. */
step *choose_call(pair *p);
/* Appends a step for this author to record. */
void choose_command(pair *p, author by);

/* The real world. */

/* Room for a step's items, of any part. */
typedef struct items {
    Hit room[MOST_ITEMS];
} items;

shoal_entity real_entity(const pair *p, reference which);
items real_items(const pair *p, const step *s);
/* The query points into the selector. */
shoal_query real_query(const selector *which);
void record_step(const pair *p, step *s, shoal_commands *commands);
/* Does the step to both world and model. Null if they gave the same answers. A job that it
 * schedules may still be running. */
const char *call_step(pair *p, step *s);

/* The model. */

typedef struct playback {
    uint64_t played, skipped;
    shoal_status status; /* Of the frame. */
    const char *fault;
} playback;

/* Makes one entity or clone of a spawn that fits. */
int expect_spawn(pair *p, const step *s);
/* Whether `count` more of the step's spawns can be made. */
shoal_status expect_room(const pair *p, const step *s, size_t count);
/* Does an edit to the step's entity number `index`, or to its whole array or query. */
shoal_status expect_edit(pair *p, const step *s, uint32_t index);
/* Does all the steps as a playback must, and takes their handles from the one just finished. */
playback expect_playback(pair *p);

#endif
