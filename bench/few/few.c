/* `transforms-few`: frames in which the root of one tree moves and all other trees stand still.
 * The floor is Shoal's own frame with nothing moving. One frame is too short to time, so a round
 * makes many, and the figure is for one frame. */
#include "../bench.h"

#include "shoal/transform.h"

#include <stdlib.h>

enum { FRAMES = 50 };

typedef struct state {
    shoal_world *world;
    shoal_entity mover;
} state;

/* Every node lies one unit from its parent. */
static uint32_t depth_of(uint32_t node) {
    return node ? 1 + depth_of((node - 1) / 2) : 0;
}

static uint32_t mover_in(const setting *s) {
    return s->entities / TREE_NODES / 2 * TREE_NODES;
}

static float place_in(uint32_t round) {
    return (float)(round + 1) * FRAMES;
}

static tally expected_tally(const setting *s, uint32_t round, tally before, double *affected) {
    (void)before;
    tally total = {.entities = s->entities, .x = TREE_NODES * (double)place_in(round)};
    for (uint32_t i = 0; i < s->entities; i++)
        total.x += depth_of(i % TREE_NODES);
    *affected = FRAMES;
    return total;
}

static void *open_world(const setting *s) {
    state *b = allocate_or_exit(1, sizeof *b);
    b->world = shoal_world_create(&(shoal_world_desc){.threads = s->threads});
    shoal_add_transforms(b->world);
    const shoal_type *types[] = {SHOAL_TYPE(shoal_translation), SHOAL_TYPE(shoal_rotation),
                                 SHOAL_TYPE(shoal_scale), SHOAL_TYPE(shoal_local_to_world), NULL};
    shoal_entity *handles = allocate_or_exit(s->entities, sizeof *handles);
    shoal_create_many(b->world, types, s->entities, handles);
    for (uint32_t i = 0; i < s->entities; i++) {
        uint32_t node = i % TREE_NODES;
        if (!node)
            continue;
        shoal_set(b->world, handles[i], shoal_translation, {{1, 0, 0}});
        shoal_set_parent(b->world, handles[i], handles[i - node + (node - 1) / 2]);
    }
    b->mover = handles[mover_in(s)];
    free(handles);
    return b;
}

static void move_to(const state *b, float x) {
    shoal_set(b->world, b->mover, shoal_translation, {{x, 0, 0}});
    shoal_world_update(b->world, 0);
}

static void prepare_moving(void *context, uint32_t round) {
    move_to(context, place_in(round) - FRAMES);
}

static void run_moving(void *context, uint32_t round) {
    for (int left = FRAMES - 1; left >= 0; left--)
        move_to(context, place_in(round) - (float)left);
}

/* The floor gets to the same place before the clock starts. */
static void prepare_still(void *context, uint32_t round) {
    move_to(context, place_in(round));
}

static void run_still(void *context, uint32_t round) {
    (void)round;
    for (int frame = 0; frame < FRAMES; frame++)
        shoal_world_update(((state *)context)->world, 0);
}

static void tally_batch(shoal_batch *batch) {
    tally *total = shoal_batch_data(batch);
    const shoal_local_to_world *matrices = shoal_read(batch, shoal_local_to_world);
    size_t count = shoal_batch_count(batch);
    total->entities += count;
    for (size_t i = 0; i < count; i++)
        total->x += matrices[i].value[12];
}

static tally count_world(void *context) {
    tally total = {0};
    shoal_each(((state *)context)->world,
               &(shoal_job_desc){.run = tally_batch,
                                 .query = SHOAL_QUERY(SHOAL_READ(shoal_local_to_world)),
                                 .data = &total});
    return total;
}

static void close_world(void *context) {
    shoal_world_destroy(((state *)context)->world);
    free(context);
}

static const library moving = {"shoal",    open_world,  prepare_moving,
                               run_moving, count_world, close_world};
static const library still = {"floor",   open_world,  prepare_still,
                              run_still, count_world, close_world};

const suite few_suite = {expected_tally, {&moving, &still}};
