/* Shoal: a system's job emits, and the jobs of two more cover the events in the same frame. */
#include "../with_shoal.h"

#include "events.h"

#include <stdlib.h>

SHOAL_COMPONENT(Hit, SHOAL_BOUNDED_EVENT(SHOAL_MAX_EVENTS), SHOAL_U32(victim), SHOAL_U32(amount));

typedef struct state {
    shoal_world *world;
    uint32_t round;
    tally victims, amounts;
} state;

static void emit_batch(shoal_batch *batch) {
    uint32_t round = *(const uint32_t *)shoal_batch_data(batch);
    const Identity *identity = shoal_read(batch, Identity);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++)
        if (is_hit(identity[i].number, round))
            shoal_batch_emit(batch, Hit, hit_for(identity[i].number, round));
}

static void sum_victims(shoal_batch *batch) {
    tally *total = shoal_batch_data(batch), sum = *total;
    const Hit *hit = shoal_read_events(batch, Hit);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++)
        read_victim(&sum, &hit[i]);
    *total = sum;
}

static void sum_amounts(shoal_batch *batch) {
    tally *total = shoal_batch_data(batch), sum = *total;
    const Hit *hit = shoal_read_events(batch, Hit);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++)
        read_amount(&sum, &hit[i]);
    *total = sum;
}

static void number_batch(shoal_batch *batch) {
    Identity *identity = shoal_write(batch, Identity);
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        identity[i].number = (uint32_t)(shoal_batch_first(batch) + i);
}

static void add_reader(shoal_world *world, const char *name, shoal_job_fn job, tally *total) {
    shoal_system_add(world, &(shoal_system_desc){.name = name,
                                                 .query = SHOAL_QUERY(SHOAL_RECEIVES(Hit)),
                                                 .job = job,
                                                 .serial = true,
                                                 .user = total});
}

static void *open_shoal(const setting *s) {
    state *b = allocate_or_exit(1, sizeof *b);
    b->world = shoal_world_create(&(shoal_world_desc){.threads = s->threads});
    const shoal_type *types[] = {SHOAL_TYPE(Identity), NULL};
    shoal_create_many(b->world, types, s->entities, NULL);
    shoal_each(b->world,
               &(shoal_job_desc){.run = number_batch, .query = SHOAL_QUERY(SHOAL_WRITE(Identity))});
    shoal_system_add(
        b->world, &(shoal_system_desc){.name = "Emit",
                                       .query = SHOAL_QUERY(SHOAL_READ(Identity), SHOAL_EMITS(Hit)),
                                       .job = emit_batch,
                                       .user = &b->round});
    add_reader(b->world, "Victims", sum_victims, &b->victims);
    add_reader(b->world, "Amounts", sum_amounts, &b->amounts);
    return b;
}

static void prepare_shoal(void *context, uint32_t round) {
    state *b = context;
    b->round = round;
    b->victims = (tally){0};
    b->amounts = (tally){0};
}

static void run_shoal(void *context, uint32_t round) {
    const state *b = context;
    (void)round;
    shoal_world_update(b->world, 0);
    shoal_wait_all(b->world);
}

static tally count_shoal(void *context) {
    const state *b = context;
    tally total = b->victims;
    total.lives = b->amounts.lives;
    return total;
}

static void close_shoal(void *context) {
    shoal_world_destroy(((state *)context)->world);
    free(context);
}

const library events_shoal = {"shoal",   open_shoal,  prepare_shoal,
                              run_shoal, count_shoal, close_shoal};
