/* Shoal: jobs record the adds and removes and write the values, and a reaction follows the barrier.
 */
#include "../with_shoal.h"

#include "react.h"

#include <stdlib.h>

SHOAL_COMPONENT(Health, SHOAL_U32(value));

typedef struct state {
    setting s;
    shoal_world *world;
    shoal_entity *handles;
    uint32_t round;
    changes list;
    tally total;
} state;

static void add_batch(shoal_batch *batch) {
    const state *b = shoal_batch_data(batch);
    const uint32_t *number = b->list.numbers[ENTERS] + shoal_batch_first(batch);
    shoal_commands *commands = shoal_batch_commands(batch);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++)
        shoal_cmd_add_value(commands, b->handles[number[i]], Health,
                            health_for(number[i], b->round));
}

static void remove_batch(shoal_batch *batch) {
    const state *b = shoal_batch_data(batch);
    const uint32_t *number = b->list.numbers[LEAVES] + shoal_batch_first(batch);
    shoal_commands *commands = shoal_batch_commands(batch);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++)
        shoal_cmd_remove(commands, b->handles[number[i]], Health);
}

static void modify_batch(shoal_batch *batch) {
    const state *b = shoal_batch_data(batch);
    const uint32_t *number = b->list.numbers[IS_MODIFIED] + shoal_batch_first(batch);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++) {
        Health *health = shoal_lookup_write(batch, b->handles[number[i]], Health);
        if (health)
            *health = health_for(number[i], b->round);
    }
}

static void schedule_changes(shoal_world *world, shoal_system *system) {
    state *b = shoal_system_user(system);
    const uint32_t *counts = b->list.counts;
    shoal_schedule_for(world, counts[ENTERS], &(shoal_job_desc){.run = add_batch, .data = b});
    shoal_schedule_for(world, counts[LEAVES], &(shoal_job_desc){.run = remove_batch, .data = b});
    shoal_schedule_for(world, counts[IS_MODIFIED],
                       &(shoal_job_desc){.run = modify_batch,
                                         .query = SHOAL_QUERY(SHOAL_LOOKUP_WRITE(Health)),
                                         .data = b,
                                         .disjoint = true});
}

static void sum_new(shoal_batch *batch) {
    tally *total = shoal_batch_data(batch), sum = *total;
    const Health *health = shoal_read(batch, Health);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++)
        read_new(&sum, &health[i]);
    *total = sum;
}

static void sum_gone(shoal_batch *batch) {
    tally *total = shoal_batch_data(batch), sum = *total;
    const Health *health = shoal_read(batch, Health);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++)
        read_gone(&sum, &health[i]);
    *total = sum;
}

static void *open_shoal(const setting *s) {
    state *b = allocate_or_exit(1, sizeof *b);
    b->s = *s;
    b->world = shoal_world_create(&(shoal_world_desc){.threads = s->threads});
    b->handles = allocate_or_exit(s->entities, sizeof *b->handles);
    const shoal_type *types[] = {SHOAL_TYPE(Position), SHOAL_TYPE(Health), NULL};
    shoal_create_many(b->world, types, s->entities, b->handles);
    for (uint32_t i = 0; i < s->entities; i++)
        if (change_for(s, i, 0) == ENTERS)
            shoal_remove(b->world, b->handles[i], Health);
        else
            shoal_set(b->world, b->handles[i], Health, first_health(i));
    shoal_system_add(b->world, &(shoal_system_desc){.name = "Reader",
                                                    .group = SHOAL_PRESENTATION,
                                                    .query = SHOAL_QUERY(SHOAL_READ(Health)),
                                                    .left = sum_gone,
                                                    .entered = sum_new,
                                                    .modified = sum_new,
                                                    .serial = true,
                                                    .user = &b->total});
    shoal_world_update(b->world, 0); /* All enter in the first run, which is no round. */
    shoal_system_add(b->world,
                     &(shoal_system_desc){.name = "Change", .update = schedule_changes, .user = b});
    return b;
}

static void prepare_shoal(void *context, uint32_t round) {
    state *b = context;
    shoal_wait_all(b->world);
    b->round = round;
    b->total = (tally){0};
    list_changes(&b->list, &b->s, round);
}

static void run_shoal(void *context, uint32_t round) {
    const state *b = context;
    (void)round;
    shoal_world_update(b->world, 0);
    shoal_wait_all(b->world);
}

static tally count_shoal(void *context) {
    return ((state *)context)->total;
}

static void close_shoal(void *context) {
    state *b = context;
    shoal_world_destroy(b->world);
    free_changes(&b->list);
    free(b->handles);
    free(b);
}

const library react_shoal = {"shoal",   open_shoal,  prepare_shoal,
                             run_shoal, count_shoal, close_shoal};
