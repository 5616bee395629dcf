#include "support/sample.h"

static void count_run(shoal_world *world, shoal_system *system) {
    (void)world;
    shoal_system_state(system, Health)->points++;
}

void add_sample_system(shoal_world *world) {
    shoal_system_add(
        world,
        &(shoal_system_desc){.name = "Counter", .update = count_run, .state = SHOAL_TYPE(Health)});
}

static void record_sample(shoal_commands *commands, const shoal_entity *e, bool with_hierarchy) {
    shoal_entity instance = shoal_cmd_instantiate(commands, e[0]);
    shoal_cmd_set(commands, instance, Health, {41});
    shoal_entity piece = shoal_cmd_child(commands, instance, with_hierarchy ? e[1] : e[0]);
    shoal_cmd_add_value(commands, piece, Target, {instance, 2});
    shoal_cmd_create_many(commands, 2);
    Health *health = shoal_cmd_column(commands, Health);
    for (int32_t i = 0; health && i < 2; i++)
        health[i].points = 50 + i;
    shoal_cmd_append(commands, e[2], Hit, {instance, 4});
    shoal_cmd_enable(commands, e[2], Shield, true);
    shoal_cmd_remove(commands, e[3], Socket);
    shoal_cmd_add_all(commands, &(shoal_query)SHOAL_QUERY(SHOAL_WHERE(Team, &(Team){7})), Marked);
    shoal_cmd_set_parent(commands, instance, e[2]);
    shoal_cmd_destroy(commands, e[5]);
}

void fill_sample(shoal_world *world, bool with_hierarchy) {
    shoal_entity e[6];
    shoal_create_many(world, ((const shoal_type *[]){SHOAL_TYPE(Health), NULL}), 6, e);
    if (with_hierarchy)
        shoal_set_parent(world, e[1], e[0]);
    shoal_add(world, e[0], shoal_prefab);
    shoal_add_value(world, e[2], Label, {"two", 1, 2.5});
    shoal_add_value(world, e[2], Team, {7});
    shoal_add_value(world, e[2], Target, {e[4], 1});
    shoal_add_value(world, e[2], Shield, {3});
    shoal_enable(world, e[2], Shield, false);
    shoal_add(world, e[2], Hit);
    shoal_set_items(world, e[2], Hit, ((Hit[]){{e[0], 1}, {e[2], 2}, {e[5], 3}}), 3);
    shoal_add_value(world, e[3], Socket, {9});
    shoal_destroy_many(world, e + 3, 2);
    shoal_cmd_create(shoal_barrier_commands(world, NULL));
    shoal_world_update(world, 0.25);
    shoal_destroy(world, shoal_create(world));
    record_sample(shoal_barrier_commands(world, SHOAL_BEGIN_INITIALIZATION), e, with_hierarchy);
}

static void make_teams(shoal_batch *batch, const Health *values) {
    shoal_commands *commands = shoal_batch_commands(batch);
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        shoal_cmd_add_value(commands, shoal_cmd_create(commands), Team, {values[i].points});
}

static void follow_health(shoal_batch *batch) {
    make_teams(batch, shoal_read_old(batch, Health));
}

static void follow_bonuses(shoal_batch *batch) {
    make_teams(batch, shoal_read_events(batch, Bonus));
}

void add_sample_followers(shoal_world *world) {
    shoal_system_add(world, &(shoal_system_desc){.name = "Reaction",
                                                 .query = SHOAL_QUERY(SHOAL_READ(Health)),
                                                 .modified = follow_health});
    shoal_system_add(world, &(shoal_system_desc){.name = "Reader",
                                                 .query = SHOAL_QUERY(SHOAL_RECEIVES(Bonus)),
                                                 .job = follow_bonuses});
}

void extend_sample(shoal_world *world) {
    shoal_entity labelled = shoal_singleton(world, Label), marked = shoal_create(world);
    shoal_add_value(world, marked, Mark, {labelled, 11});
    shoal_add_value(world, marked, Leash, {labelled, 13});
    shoal_set(world, labelled, Health, {14});
    shoal_emit(world, Bonus, {15});
    shoal_add(world, labelled, Mark);
    shoal_enable(world, labelled, Mark, false);
    shoal_cmd_set(shoal_barrier_commands(world, NULL), marked, Mark, {labelled, 12});
}
