/* Shoal: jobs record, and a barrier plays. Each round is one frame. */
#include "with_shoal.h"

#include "shoal/transform.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Link {
    shoal_entity child;
} Link;
SHOAL_COMPONENT(Link, SHOAL_ENTITY(child));
SHOAL_TAG(Tagged);
SHOAL_TAG(Alert, SHOAL_ENABLEABLE);

typedef struct state {
    setting s;
    shoal_world *world;
    uint32_t round;
    shoal_entity prefabs[PREFABS], *handles;
    shoal_snapshot *snapshot;
    numbered_tag tags[SYSTEM_COUNT];
    double read;
} state;

const shoal_type *declare_tag(numbered_tag *tag, uint32_t number) {
    snprintf(tag->name, sizeof tag->name, "Tag%u", number);
    tag->type = (shoal_type){tag->name, 0, 1, SHOAL_TYPE(Tagged)->clauses};
    return &tag->type;
}

shoal_entity make_prefab(shoal_world *world) {
    prefab p = values_for(CLONED);
    shoal_entity entity = shoal_create_with(
        world, SHOAL_SET(Position, p.position), SHOAL_SET(Rotation, p.rotation),
        SHOAL_SET(Scale, p.scale), SHOAL_SET(Matrix, p.matrix), SHOAL_SET(Identity, p.identity));
    shoal_add(world, entity, shoal_prefab);
    return entity;
}

static void tally_prefab_batch(shoal_batch *batch) {
    const Position *position = shoal_read(batch, Position);
    const Rotation *rotation = shoal_read(batch, Rotation);
    const Scale *scale = shoal_read(batch, Scale);
    const Matrix *matrix = shoal_read(batch, Matrix);
    const Identity *identity = shoal_read(batch, Identity);
    tally *total = shoal_batch_data(batch);
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        tally_prefab(total, &position[i], &rotation[i], &scale[i], &matrix[i], &identity[i]);
}

tally tally_prefabs(shoal_world *world) {
    tally total = {0};
    shoal_each(world,
               &(shoal_job_desc){.run = tally_prefab_batch,
                                 .query = SHOAL_QUERY(SHOAL_READ(Position), SHOAL_READ(Rotation),
                                                      SHOAL_READ(Scale), SHOAL_READ(Matrix),
                                                      SHOAL_READ(Identity)),
                                 .data = &total});
    return total;
}

static void spawn_batch(shoal_batch *batch) {
    const state *b = shoal_batch_data(batch);
    shoal_commands *commands = shoal_batch_commands(batch);
    for (uint32_t i = (uint32_t)shoal_batch_first(batch),
                  end = i + (uint32_t)shoal_batch_count(batch);
         i < end; i++) {
        shoal_entity instance =
            shoal_cmd_instantiate(commands, b->prefabs[prefab_for(b->s.workload, i, b->round)]);
        shoal_cmd_set(commands, instance, Position, position_for(i));
    }
}

/* A job whose body runs for each row `i`, which has an `identity` and an `entity`. */
#define ROW_JOB(name, body)                                                  \
    static void name(shoal_batch *batch) {                                   \
        uint32_t round = ((const state *)shoal_batch_data(batch))->round;    \
        const Identity *identity = shoal_read(batch, Identity);              \
        const shoal_entity *entity = shoal_batch_entities(batch);            \
        shoal_commands *commands = shoal_batch_commands(batch);              \
        (void)round;                                                         \
        (void)identity;                                                      \
        for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++) \
            body;                                                            \
    }

ROW_JOB(add_batch, if (in_half(identity[i].number, round))
                       shoal_cmd_add_value(commands, entity[i], Extra, {1, 2, 3}))
ROW_JOB(remove_batch, shoal_cmd_remove(commands, entity[i], Extra))
ROW_JOB(add_sparse_batch, if (in_half(identity[i].number, round))
                              shoal_cmd_add_value(commands, entity[i], SparseExtra, {1, 2, 3}))
ROW_JOB(remove_sparse_batch, shoal_cmd_remove(commands, entity[i], SparseExtra))
ROW_JOB(tag_batch, shoal_cmd_add(commands, entity[i], Tagged))
ROW_JOB(destroy_batch,
        if (in_half(identity[i].number, round)) shoal_cmd_destroy(commands, entity[i]))

static void switch_batch(shoal_batch *batch) {
    uint32_t round = ((const state *)shoal_batch_data(batch))->round;
    const Identity *identity = shoal_read(batch, Identity);
    bool *restrict alert = shoal_write_enabled(batch, Alert);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++)
        alert[i] |= in_half(identity[i].number, round);
}

static void calm_batch(shoal_batch *batch) {
    bool *alert = shoal_write_enabled(batch, Alert);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++)
        alert[i] = false;
}

void move_batch(shoal_batch *batch) {
    Position *restrict position = shoal_write(batch, Position);
    const Velocity *velocity = shoal_read(batch, Velocity);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++)
        advance(&position[i], &velocity[i]);
}

static void churn_batch(shoal_batch *batch) {
    const state *b = shoal_batch_data(batch);
    move_batch(batch);
    const Identity *identity = shoal_read(batch, Identity);
    const Position *position = shoal_read(batch, Position);
    const shoal_entity *entity = shoal_batch_entities(batch);
    shoal_commands *commands = shoal_batch_commands(batch);
    uint32_t round = b->round;
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++) {
        if (!dies(identity[i].number, round))
            continue;
        shoal_cmd_destroy(commands, entity[i]);
        shoal_entity heir = shoal_cmd_instantiate(commands, b->prefabs[0]);
        shoal_cmd_set(commands, heir, Position, position[i]);
        shoal_cmd_set(commands, heir, Identity, {identity[i].number, identity[i].lives + 1});
    }
}

static void number_batch(shoal_batch *batch) {
    Identity *identity = shoal_write(batch, Identity);
    Position *position = shoal_write(batch, Position);
    for (uint32_t i = 0; i < shoal_batch_count(batch); i++)
        position[i] = position_for(identity[i].number = (uint32_t)shoal_batch_first(batch) + i);
}

static void touch_batch(shoal_batch *batch) {
    (void)shoal_write(batch, shoal_translation);
}

static void populate(state *b) {
    shoal_destroy_all(b->world, QUERY(SHOAL_WITH(Identity)));
    shoal_instantiate_many(b->world, b->prefabs[0], b->s.entities, b->handles);
    shoal_each(b->world, &(shoal_job_desc){
                             .run = number_batch,
                             .query = SHOAL_QUERY(SHOAL_WRITE(Identity), SHOAL_WRITE(Position))});
}

static shoal_entity make_template(const state *b, uint32_t number) {
    bool large = !is_spawn(b->s.workload);
    const shoal_type *types[] = {SHOAL_TYPE(Position),
                                 SHOAL_TYPE(Rotation),
                                 SHOAL_TYPE(Scale),
                                 SHOAL_TYPE(Matrix),
                                 SHOAL_TYPE(Identity),
                                 large ? SHOAL_TYPE(Velocity) : NULL,
                                 SHOAL_TYPE(Cargo),
                                 b->s.workload == TOGGLE ? SHOAL_TYPE(Alert) : NULL,
                                 NULL};
    shoal_entity entity;
    shoal_create_many(b->world, types, 1, &entity);
    shoal_set(b->world, entity, Identity, {0, number});
    return entity;
}

static void plant_trees(state *b) {
    const shoal_type *types[] = {SHOAL_TYPE(shoal_translation), SHOAL_TYPE(shoal_rotation),
                                 SHOAL_TYPE(shoal_scale), SHOAL_TYPE(shoal_local_to_world), NULL};
    shoal_add_transforms(b->world);
    shoal_create_many(b->world, types, b->s.entities, b->handles);
    for (uint32_t i = 0; i < b->s.entities; i++) {
        uint32_t node = i % TREE_NODES;
        shoal_set(b->world, b->handles[i], shoal_translation,
                  {{node ? 1 : position_for(i).x, 0, 0}});
        if (node)
            shoal_set_parent(b->world, b->handles[i], b->handles[i - node + (node - 1) / 2]);
    }
}

static void add_many_systems(state *b) {
    for (uint32_t i = 0; i < SYSTEM_COUNT; i++) {
        const shoal_type *tag = declare_tag(&b->tags[i], i);
        shoal_add_at(b->world, b->handles + (size_t)i * SYSTEM_ENTITIES, SYSTEM_ENTITIES, tag, NULL,
                     NULL);
        shoal_system_add(b->world, &(shoal_system_desc){.name = tag->name,
                                                        .query = SHOAL_QUERY(SHOAL_WRITE(Position),
                                                                             SHOAL_READ(Velocity),
                                                                             {tag, 0, NULL}),
                                                        .job = move_batch});
    }
}

void *open_shoal_with(const setting *s, shoal_world_desc desc) {
    state *b = allocate_or_exit(1, sizeof *b);
    *b = (state){*s, shoal_world_create(&desc),
                 .handles = allocate_or_exit(s->entities, sizeof(shoal_entity))};
    b->snapshot = shoal_snapshot_create(b->world);
    for (uint32_t i = 0; i < PREFABS; i++) {
        b->prefabs[i] = make_template(b, i);
        if (s->workload == SPAWN_TREE) {
            shoal_entity child = make_template(b, 0);
            shoal_set_parent(b->world, child, b->prefabs[i]);
            shoal_add_value(b->world, b->prefabs[i], Link, {child});
        }
        shoal_add(b->world, b->prefabs[i], shoal_prefab);
    }
    if (s->workload == TRANSFORMS)
        plant_trees(b);
    else if (!is_spawn(s->workload))
        populate(b);
    if (s->workload == SYSTEMS)
        add_many_systems(b);
    return b;
}

static void *open_shoal(const setting *s) {
    return open_shoal_with(s, (shoal_world_desc){.threads = s->threads});
}

shoal_world *world_of(void *context) {
    return ((state *)context)->world;
}

static void play_frame(state *b, shoal_job_fn job, const shoal_query *query) {
    shoal_schedule(b->world, &(shoal_job_desc){.run = job, .query = *query, .data = b});
    shoal_world_update(b->world, 0);
}

static void add_extras(state *b) {
    play_frame(b, b->s.sparse ? add_sparse_batch : add_batch, QUERY(SHOAL_READ(Identity)));
}

static void remove_extras(state *b) {
    if (b->s.sparse)
        play_frame(b, remove_sparse_batch, QUERY(SHOAL_READ(Identity), SHOAL_WITH(SparseExtra)));
    else
        play_frame(b, remove_batch, QUERY(SHOAL_READ(Identity), SHOAL_WITH(Extra)));
}

static void prepare_shoal(void *context, uint32_t round) {
    state *b = context;
    workload kind = b->s.workload;
    b->round = round;
    if (is_spawn(kind))
        shoal_destroy_all(b->world, QUERY(SHOAL_WITH(Identity)));
    else if (kind == ADD && b->s.sparse)
        shoal_remove_all(b->world, QUERY(SHOAL_WITH(Identity)), SparseExtra);
    else if (kind == ADD || kind == TAG)
        shoal_remove_all_at(b->world, QUERY(SHOAL_WITH(Identity)),
                            kind == ADD ? SHOAL_TYPE(Extra) : SHOAL_TYPE(Tagged), NULL);
    else if (kind == REMOVE)
        add_extras(b);
    else if (kind == TOGGLE)
        play_frame(b, calm_batch, QUERY(SHOAL_TOGGLE(Alert)));
    else if (kind == DESTROY)
        populate(b);
    else if (kind == TRANSFORMS)
        shoal_each(b->world,
                   &(shoal_job_desc){.run = touch_batch,
                                     .query = SHOAL_QUERY(SHOAL_WRITE(shoal_translation))});
}

static double read_at_random(const state *b) {
    double sum = 0;
    for (uint32_t i = 0; i < b->s.entities; i++) {
        const Position *position = shoal_get(b->world, b->handles[b->s.shuffled[i]], Position);
        sum += position ? position->x : 0;
    }
    return sum;
}

static void run_shoal(void *context, uint32_t round) {
    state *b = context;
    (void)round;
    switch (b->s.workload) {
    case ADD:
        add_extras(b);
        break;
    case TAG:
    case DESTROY:
        play_frame(b, b->s.workload == TAG ? tag_batch : destroy_batch,
                   QUERY(SHOAL_READ(Identity)));
        break;
    case REMOVE:
        remove_extras(b);
        break;
    case TOGGLE:
        play_frame(b, switch_batch, QUERY(SHOAL_READ(Identity), SHOAL_TOGGLE(Alert)));
        break;
    case ITERATE:
        play_frame(b, move_batch, QUERY(SHOAL_WRITE(Position), SHOAL_READ(Velocity)));
        break;
    case CHURN:
        play_frame(b, churn_batch,
                   QUERY(SHOAL_WRITE(Position), SHOAL_READ(Velocity), SHOAL_READ(Identity)));
        break;
    case GET:
        b->read = read_at_random(b);
        break;
    case SYSTEMS:
    case TRANSFORMS:
        for (int frame = 0; frame < (b->s.workload == SYSTEMS ? SYSTEM_FRAMES : 1); frame++)
            shoal_world_update(b->world, 0);
        break;
    case SNAPSHOT:
        b->read = shoal_world_snapshot(b->world, b->snapshot) ||
                  shoal_world_restore(b->world, b->snapshot);
        break;
    default:
        shoal_schedule_for(
            b->world, spawns_in(&b->s),
            &(shoal_job_desc){.run = spawn_batch, .data = b, .batch_size = SPAWN_BATCH});
        shoal_world_update(b->world, 0);
    }
}

static void tally_batch(shoal_batch *batch) {
    tally *total = shoal_batch_data(batch);
    const Identity *identity = shoal_read(batch, Identity);
    const Position *position = shoal_read(batch, Position);
    const Extra *extra = shoal_read(batch, Extra);
    const Link *link = shoal_read(batch, Link);
    const bool *alert = shoal_read_enabled(batch, Alert);
    bool tagged = shoal_batch_has(batch, Tagged);
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        total->entities++;
        total->x += position[i].x;
        total->lives += identity[i].lives;
        total->marks +=
            tagged || (extra && extra[i].z == 3) || (alert && alert[i]) ? identity[i].number : 0;
        total->marks += link && shoal_same(shoal_parent_of(shoal_batch_world(batch), link[i].child),
                                           shoal_batch_entities(batch)[i]);
    }
}

static void tally_sparse(shoal_batch *batch) {
    tally *total = shoal_batch_data(batch);
    const Identity *identity = shoal_read(batch, Identity);
    const SparseExtra *extra = shoal_read(batch, SparseExtra);
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        total->marks += extra[i].z == 3 ? identity[i].number : 0;
}

/* The matrices are wiped, so that the next round cannot pass on what this one left. */
static void tally_matrices(shoal_batch *batch) {
    tally *total = shoal_batch_data(batch);
    shoal_local_to_world *matrices = shoal_write(batch, shoal_local_to_world);
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        total->entities++;
        total->x += matrices[i].value[12];
        matrices[i].value[12] = 0;
    }
}

static tally count_shoal(void *context) {
    state *b = context;
    tally total = {0};
    shoal_each(b->world, &(shoal_job_desc){
                             .run = tally_batch,
                             .query = SHOAL_QUERY(SHOAL_READ(Identity), SHOAL_READ(Position),
                                                  SHOAL_OPTIONAL(Extra), SHOAL_OPTIONAL(Link),
                                                  SHOAL_OPTIONAL(Alert), SHOAL_OPTIONAL(Tagged)),
                             .data = &total});
    shoal_each(b->world, &(shoal_job_desc){.run = tally_matrices,
                                           .query = SHOAL_QUERY(SHOAL_WRITE(shoal_local_to_world)),
                                           .data = &total});
    if (b->s.sparse)
        shoal_each(b->world, &(shoal_job_desc){.run = tally_sparse,
                                               .query = SHOAL_QUERY(SHOAL_READ(Identity),
                                                                    SHOAL_READ(SparseExtra)),
                                               .data = &total});
    total.x = b->s.workload == GET ? b->read : total.x + b->read;
    return total;
}

static void close_shoal(void *context) {
    state *b = context;
    shoal_snapshot_destroy(b->snapshot);
    shoal_world_destroy(b->world);
    free(b->handles);
    free(b);
}

const library shoal_library = {"shoal",   open_shoal,  prepare_shoal,
                               run_shoal, count_shoal, close_shoal};
