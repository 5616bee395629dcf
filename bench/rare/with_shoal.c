/* Shoal: on the main thread, since a pass is too small to hand over. */
#include "../with_shoal.h"

#include "rare.h"

#include <stdlib.h>

typedef struct state {
    shoal_world *world;
    tally total;
} state;

static void *open_shoal(const setting *s) {
    state *b = allocate_or_exit(1, sizeof *b);
    b->world = shoal_world_create(&(shoal_world_desc){.threads = s->threads});
    const shoal_type *types[] = {
        SHOAL_TYPE(Position), SHOAL_TYPE(Rotation), SHOAL_TYPE(Scale), SHOAL_TYPE(Matrix),
        SHOAL_TYPE(Identity), SHOAL_TYPE(Velocity), SHOAL_TYPE(Cargo), NULL};
    shoal_entity *handles = allocate_or_exit(s->entities, sizeof *handles);
    shoal_create_many(b->world, types, s->entities, handles);
    for (uint32_t i = 0; i < s->entities; i++)
        shoal_set(b->world, handles[i], Position, position_for(i));
    for (uint32_t i = 0; i < rare_count(s); i++)
        shoal_add_value(b->world, handles[s->shuffled[i]], SparseExtra, extra_for(s->shuffled[i]));
    free(handles);
    return b;
}

static void prepare_shoal(void *context, uint32_t round) {
    (void)round;
    ((state *)context)->total = (tally){0};
}

static void read_batch(shoal_batch *batch) {
    tally *total = shoal_batch_data(batch), sum = *total;
    const Position *position = shoal_read(batch, Position);
    const SparseExtra *extra = shoal_read(batch, SparseExtra);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++)
        read_rare(&sum, &position[i], &extra[i]);
    *total = sum;
}

static void run_shoal(void *context, uint32_t round) {
    state *b = context;
    (void)round;
    shoal_job_desc job = {.run = read_batch,
                          .query = SHOAL_QUERY(SHOAL_READ(Position), SHOAL_READ(SparseExtra)),
                          .data = &b->total};
    for (int pass = 0; pass < RARE_PASSES; pass++)
        shoal_each(b->world, &job);
}

static tally count_shoal(void *context) {
    return ((state *)context)->total;
}

static void close_shoal(void *context) {
    shoal_world_destroy(((state *)context)->world);
    free(context);
}

const library rare_shoal = {"shoal",   open_shoal,  prepare_shoal,
                            run_shoal, count_shoal, close_shoal};
