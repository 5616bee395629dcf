/* Shoal: jobs record, and a barrier plays. The floor of `edits` is Shoal too, with one add. */
#include "../with_shoal.h"

#include "batches.h"

#include <stdlib.h>

SHOAL_COMPONENT(Shield, SHOAL_U32(strength));

typedef struct state {
    setting s;
    shoal_world *world;
    shoal_entity prefab;
    uint32_t round;
} state;

static void build_batch(shoal_batch *batch) {
    shoal_commands *commands = shoal_batch_commands(batch);
    uint32_t first = (uint32_t)shoal_batch_first(batch);
    for (uint32_t i = first, end = first + (uint32_t)shoal_batch_count(batch); i < end; i++) {
        prefab values = values_for(i);
        shoal_entity entity = shoal_cmd_create(commands);
        shoal_cmd_add_value(commands, entity, Position, values.position);
        shoal_cmd_add_value(commands, entity, Rotation, values.rotation);
        shoal_cmd_add_value(commands, entity, Scale, values.scale);
        shoal_cmd_add_value(commands, entity, Matrix, values.matrix);
        shoal_cmd_add_value(commands, entity, Identity, values.identity);
    }
}

static inline void record_edits(shoal_batch *batch, bool all_three) {
    uint32_t round = ((const state *)shoal_batch_data(batch))->round;
    const Identity *identity = shoal_read(batch, Identity);
    const shoal_entity *entity = shoal_batch_entities(batch);
    shoal_commands *commands = shoal_batch_commands(batch);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++) {
        if (!is_edited(identity[i].number, round))
            continue;
        if (all_three)
            shoal_cmd_remove(commands, entity[i], Velocity);
        shoal_cmd_add_value(commands, entity[i], Extra, {1, 2, 3});
        if (all_three)
            shoal_cmd_add_value(commands, entity[i], Shield, {round});
    }
}

static void edit_batch(shoal_batch *batch) {
    record_edits(batch, true);
}

static void add_batch(shoal_batch *batch) {
    record_edits(batch, false);
}

static void build(state *b) {
    shoal_schedule_for(b->world, b->s.entities,
                       &(shoal_job_desc){.run = build_batch, .batch_size = SPAWN_BATCH});
    shoal_world_update(b->world, 0);
}

static void edit(state *b, shoal_job_fn job) {
    shoal_schedule(
        b->world,
        &(shoal_job_desc){.run = job, .query = SHOAL_QUERY(SHOAL_READ(Identity)), .data = b});
    shoal_world_update(b->world, 0);
}

static void *open_shoal(const setting *s) {
    state *b = allocate_or_exit(1, sizeof *b);
    b->s = *s;
    b->world = shoal_world_create(&(shoal_world_desc){.threads = s->threads});
    b->prefab = make_prefab(b->world);
    if (s->workload == EDITS) {
        build(b);
        shoal_add_all(b->world, QUERY(SHOAL_WITH(Identity)), Cargo);
    }
    return b;
}

static void prepare_shoal(void *context, uint32_t round) {
    state *b = context;
    const shoal_query *everyone = QUERY(SHOAL_WITH(Identity));
    b->round = round;
    if (b->s.workload == EDITS) {
        shoal_remove_all(b->world, everyone, Extra);
        shoal_remove_all(b->world, everyone, Shield);
        shoal_add_all(b->world, everyone, Velocity);
    } else {
        shoal_destroy_all(b->world, everyone);
    }
}

static void run_shoal(void *context, uint32_t round) {
    state *b = context;
    (void)round;
    if (b->s.workload == BUILD)
        build(b);
    else if (b->s.workload == EDITS)
        edit(b, edit_batch);
    else
        shoal_instantiate_many(b->world, b->prefab, b->s.entities, NULL);
}

static void tally_batch(shoal_batch *batch) {
    const Identity *identity = shoal_read(batch, Identity);
    const Extra *extra = shoal_read(batch, Extra);
    const Shield *shield = shoal_read(batch, Shield);
    tally *total = shoal_batch_data(batch);
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        tally_edited(total, &identity[i], &extra[i], &shield[i]);
}

static tally count_shoal(void *context) {
    state *b = context;
    if (b->s.workload != EDITS)
        return tally_prefabs(b->world);
    tally total = {0};
    shoal_each(b->world,
               &(shoal_job_desc){.run = tally_batch,
                                 .query = SHOAL_QUERY(SHOAL_READ(Identity), SHOAL_READ(Extra),
                                                      SHOAL_READ(Shield), SHOAL_WITHOUT(Velocity)),
                                 .data = &total});
    return total;
}

static void close_shoal(void *context) {
    shoal_world_destroy(((state *)context)->world);
    free(context);
}

static void *open_floor(const setting *s) {
    return s->workload == EDITS ? open_shoal(s) : NULL;
}

static void run_floor(void *context, uint32_t round) {
    (void)round;
    edit(context, add_batch);
}

/* Those that got the extra are given the other two edits here, untimed, so one check serves. */
static tally count_floor(void *context) {
    state *b = context;
    const shoal_query *edited = QUERY(SHOAL_WITH(Extra));
    shoal_remove_all(b->world, edited, Velocity);
    shoal_add_all_at(b->world, edited, SHOAL_TYPE(Shield), &(Shield){b->round}, NULL);
    return count_shoal(b);
}

const library batches_shoal = {"shoal",   open_shoal,  prepare_shoal,
                               run_shoal, count_shoal, close_shoal};
const library batches_floor = {"floor",   open_floor,  prepare_shoal,
                               run_floor, count_floor, close_shoal};
