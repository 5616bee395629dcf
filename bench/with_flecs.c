/* flecs: systems in its pipeline, whose commands it merges at the end of the frame. They are
 * multi-threaded unless they create entities, which its workers cannot. */
#include "with_flecs.h"

#include <stdlib.h>

typedef struct state {
    setting s;
    ecs_world_t *world;
    uint32_t round;
    ecs_entity_t position, rotation, scale, matrix, identity, velocity, cargo, extra, tag, alert;
    ecs_entity_t prefabs[PREFABS], *handles;
    ecs_query_t *everyone;
    double read;
} state;

static ecs_entity_t make_template(const state *b, ecs_entity_t entity, uint32_t number) {
    ecs_world_t *world = b->world;
    ecs_add_id(world, entity, EcsPrefab);
    ecs_set_id(world, entity, b->position, sizeof(Position), &(Position){0, 0, 0});
    ecs_set_id(world, entity, b->rotation, sizeof(Rotation), &(Rotation){0, 0, 0, 1});
    ecs_set_id(world, entity, b->scale, sizeof(Scale), &(Scale){1, 1, 1});
    ecs_set_id(world, entity, b->matrix, sizeof(Matrix), &(Matrix){{1}});
    ecs_set_id(world, entity, b->identity, sizeof(Identity), &(Identity){0, number});
    if (!is_spawn(b->s.workload)) {
        ecs_set_id(world, entity, b->velocity, sizeof(Velocity), &(Velocity){1, 0, 0});
        ecs_set_id(world, entity, b->cargo, sizeof(Cargo), &(Cargo){{0}});
    }
    return entity;
}

static void populate(state *b) {
    ecs_delete_with(b->world, ecs_isa(b->prefabs[0]));
    for (uint32_t i = 0; i < b->s.entities; i++) {
        Position position = position_for(i);
        ecs_entity_t entity = b->handles[i] = ecs_new_w_pair(b->world, EcsIsA, b->prefabs[0]);
        ecs_set_id(b->world, entity, b->position, sizeof position, &position);
        ecs_set_id(b->world, entity, b->identity, sizeof(Identity), &(Identity){i, 0});
        if (b->s.workload == TOGGLE)
            ecs_add_id(b->world, entity, b->alert);
    }
}

static void move_system(ecs_iter_t *it) {
    Position *restrict position = ecs_field(it, Position, 0);
    const Velocity *velocity = ecs_field(it, Velocity, 1);
    for (int32_t i = 0, count = it->count; i < count; i++)
        advance(&position[i], &velocity[i]);
}

static void churn_system(ecs_iter_t *it) {
    const state *b = it->ctx;
    move_system(it);
    const Position *position = ecs_field(it, Position, 0);
    const Identity *identity = ecs_field(it, Identity, 2);
    for (int32_t i = 0; i < it->count; i++) {
        if (!dies(identity[i].number, b->round))
            continue;
        ecs_delete(it->world, it->entities[i]);
        ecs_entity_t heir = ecs_new_w_pair(it->world, EcsIsA, b->prefabs[0]);
        ecs_set_id(it->world, heir, b->position, sizeof(Position), &position[i]);
        ecs_set_id(it->world, heir, b->identity, sizeof(Identity),
                   &(Identity){identity[i].number, identity[i].lives + 1});
    }
}

static void edit_system(ecs_iter_t *it) {
    const state *b = it->ctx;
    const Identity *identity = ecs_field(it, Identity, 0);
    workload kind = b->s.workload;
    for (int32_t i = 0; i < it->count; i++) {
        if (kind == TAG)
            ecs_add_id(it->world, it->entities[i], b->tag);
        else if (kind == REMOVE)
            ecs_remove_id(it->world, it->entities[i], b->extra);
        else if (kind == ADD && in_half(identity[i].number, b->round))
            ecs_set_id(it->world, it->entities[i], b->extra, sizeof(Extra), &(Extra){1, 2, 3});
        else if (kind == DESTROY && in_half(identity[i].number, b->round))
            ecs_delete(it->world, it->entities[i]);
    }
}

/* A query of the sparse component alone yields its entities without a visit to any table. */
static void remove_sparse_system(ecs_iter_t *it) {
    const state *b = it->ctx;
    for (int32_t i = 0; i < it->count; i++)
        ecs_remove_id(it->world, it->entities[i], b->extra);
}

static void add_system(state *b, ecs_iter_action_t callback, ecs_id_t first, ecs_id_t second,
                       ecs_id_t third) {
    ecs_entity_t entity = ecs_new_w_pair(b->world, EcsDependsOn, EcsOnUpdate);
    ecs_system(b->world, {.entity = entity,
                          .query.terms = {{.id = first}, {.id = second}, {.id = third}},
                          .callback = callback,
                          .ctx = b,
                          .multi_threaded = b->s.threads > 1 && callback != churn_system});
}

static void add_systems(state *b) {
    workload kind = b->s.workload;
    if (kind == ITERATE || kind == CHURN)
        add_system(b, kind == CHURN ? churn_system : move_system, b->position, b->velocity,
                   kind == CHURN ? b->identity : 0);
    else if (kind == REMOVE && b->s.sparse)
        add_system(b, remove_sparse_system, b->extra, 0, 0);
    else if (kind == ADD || kind == REMOVE || kind == TAG || kind == DESTROY)
        add_system(b, edit_system, b->identity, kind == REMOVE ? b->extra : 0, 0);
    for (uint32_t i = 0; kind == SYSTEMS && i < SYSTEM_COUNT; i++) {
        ecs_entity_t tag = ecs_new_low_id(b->world);
        for (uint32_t k = 0; k < SYSTEM_ENTITIES; k++)
            ecs_add_id(b->world, b->handles[i * SYSTEM_ENTITIES + k], tag);
        add_system(b, move_system, b->position, b->velocity, tag);
    }
    if (b->s.threads > 1 && !is_spawn(kind) && kind != CHURN)
        ecs_set_threads(b->world, (int32_t)b->s.threads);
}

static void *open_flecs(const setting *s) {
    if (s->workload == TRANSFORMS || s->workload == SNAPSHOT)
        return NULL;
    state *b = allocate_or_exit(1, sizeof *b);
    ecs_world_t *world = world_with_pipeline();
    *b = (state){
        .s = *s, .world = world, .handles = allocate_or_exit(s->entities, sizeof(ecs_entity_t))};
    b->position = add_component(world, sizeof(Position));
    b->rotation = add_component(world, sizeof(Rotation));
    b->scale = add_component(world, sizeof(Scale));
    b->matrix = add_component(world, sizeof(Matrix));
    b->identity = add_component(world, sizeof(Identity));
    b->velocity = add_component(world, sizeof(Velocity));
    b->cargo = add_component(world, sizeof(Cargo));
    b->extra = add_component(world, sizeof(Extra));
    if (s->sparse)
        ecs_add_id(world, b->extra, EcsDontFragment);
    b->tag = ecs_new_low_id(world);
    b->alert = ecs_new_low_id(world);
    ecs_add_id(world, b->alert, EcsCanToggle);
    for (uint32_t i = 0; i < PREFABS; i++) {
        b->prefabs[i] = make_template(b, ecs_new(world), i);
        /* The hierarchy that does not split tables. An instance finds its child by itself, so it
         * needs no reference. */
        if (s->workload == SPAWN_TREE)
            make_template(b, ecs_new_w_parent(world, b->prefabs[i], NULL), 0);
    }
    if (!is_spawn(s->workload))
        populate(b);
    b->everyone = ecs_query(world, {.terms = {{.id = b->identity}, {.id = b->position}},
                                    .cache_kind = EcsQueryCacheAuto});
    add_systems(b);
    return b;
}

static void prepare_flecs(void *context, uint32_t round) {
    state *b = context;
    workload kind = b->s.workload;
    b->round = round;
    for (uint32_t i = 0; is_spawn(kind) && i < PREFABS; i++)
        ecs_delete_with(b->world, ecs_isa(b->prefabs[i]));
    if (kind == DESTROY)
        populate(b);
    /* The extra is removed only where it is: in flecs 4.1.6, removing an absent DontFragment
     * component first left later removals without effect. */
    bool marks = kind == ADD || kind == REMOVE || kind == TAG || kind == TOGGLE;
    for (uint32_t i = 0; marks && i < b->s.entities; i++) {
        if (kind == TOGGLE)
            ecs_enable_id(b->world, b->handles[i], b->alert, false);
        else if (kind == TAG || (kind == ADD && ecs_has_id(b->world, b->handles[i], b->extra)))
            ecs_remove_id(b->world, b->handles[i], kind == ADD ? b->extra : b->tag);
        else if (kind == REMOVE && in_half(i, round))
            ecs_set_id(b->world, b->handles[i], b->extra, sizeof(Extra), &(Extra){1, 2, 3});
    }
}

static void spawn_all(const state *b) {
    ecs_defer_begin(b->world);
    for (uint32_t i = 0; i < spawns_in(&b->s); i++) {
        Position position = position_for(i);
        ecs_entity_t instance =
            ecs_new_w_pair(b->world, EcsIsA, b->prefabs[prefab_for(b->s.workload, i, b->round)]);
        ecs_set_id(b->world, instance, b->position, sizeof position, &position);
    }
    ecs_defer_end(b->world);
}

/* Flipping a bit moves nothing, so it needs no command. */
static void switch_half_on(const state *b) {
    for (ecs_iter_t it = ecs_query_iter(b->world, b->everyone); ecs_query_next(&it);) {
        const Identity *identity = ecs_field(&it, Identity, 0);
        for (int32_t i = 0; i < it.count; i++)
            if (in_half(identity[i].number, b->round))
                ecs_enable_id(b->world, it.entities[i], b->alert, true);
    }
}

static double read_at_random(const state *b) {
    double sum = 0;
    for (uint32_t i = 0; i < b->s.entities; i++) {
        ecs_entity_t entity = b->handles[b->s.shuffled[i]];
        const Position *position =
            ecs_is_alive(b->world, entity) ? ecs_get_id(b->world, entity, b->position) : NULL;
        sum += position ? position->x : 0;
    }
    return sum;
}

static void run_flecs(void *context, uint32_t round) {
    state *b = context;
    (void)round;
    if (is_spawn(b->s.workload))
        spawn_all(b);
    else if (b->s.workload == TOGGLE)
        switch_half_on(b);
    else if (b->s.workload == GET)
        b->read = read_at_random(b);
    else
        for (int frame = 0; frame < (b->s.workload == SYSTEMS ? SYSTEM_FRAMES : 1); frame++)
            ecs_progress(b->world, STEP_SECONDS);
}

static tally count_flecs(void *context) {
    const state *b = context;
    tally total = {0};
    for (ecs_iter_t it = ecs_query_iter(b->world, b->everyone); ecs_query_next(&it);) {
        const Identity *identity = ecs_field(&it, Identity, 0);
        const Position *position = ecs_field(&it, Position, 1);
        bool marked = ecs_table_has_id(b->world, it.table, b->tag) ||
                      (!b->s.sparse && ecs_table_has_id(b->world, it.table, b->extra));
        for (int32_t i = 0; i < it.count; i++) {
            total.entities++;
            total.x += position[i].x;
            total.lives += identity[i].lives;
            if (marked || (b->s.sparse && ecs_has_id(b->world, it.entities[i], b->extra)) ||
                (b->s.workload == TOGGLE && ecs_is_enabled_id(b->world, it.entities[i], b->alert)))
                total.marks += identity[i].number;
            total.marks += b->s.workload == SPAWN_TREE && ecs_get_parent(b->world, it.entities[i]);
        }
    }
    total.x = b->s.workload == GET ? b->read : total.x;
    return total;
}

static void close_flecs(void *context) {
    state *b = context;
    ecs_query_fini(b->everyone);
    ecs_fini(b->world);
    free(b->handles);
    free(b);
}

const library flecs_library = {"flecs",   open_flecs,  prepare_flecs,
                               run_flecs, count_flecs, close_flecs};
