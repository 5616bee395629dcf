/* A strict world never takes the direct path, so it is the general one to compare with. */
#include "support/support.h"

typedef struct {
    int32_t turns;
} Rash;
SHOAL_COMPONENT(Rash, SHOAL_SPARSE, SHOAL_ENABLEABLE, SHOAL_I32(turns));
SHOAL_TAG(Seen, SHOAL_LOCAL);

enum { HANDLES = 2500, STEPS = 20000 };

typedef struct twin {
    shoal_world *world;
    shoal_snapshot *now, *earlier;
    shoal_entity handles[HANDLES];
    uint64_t state;
    size_t refusals;
} twin;

static uint32_t roll(twin *t, uint32_t below) {
    t->state = t->state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(t->state >> 33) % below;
}

/* The kinds that only the general path takes come seldom, so that archetypes grow past a band. */
static const shoal_type *any_type(twin *t) {
    const shoal_type *usual[] = {SHOAL_TYPE(Health), SHOAL_TYPE(Target), SHOAL_TYPE(Shield),
                                 SHOAL_TYPE(Marked), SHOAL_TYPE(Rash)};
    const shoal_type *rare[] = {SHOAL_TYPE(Team),         SHOAL_TYPE(Hit),
                                SHOAL_TYPE(Socket),       SHOAL_TYPE(Seen),
                                SHOAL_TYPE(shoal_prefab), SHOAL_TYPE(shoal_disabled),
                                SHOAL_TYPE(shoal_parent)};
    return roll(t, 12) ? usual[roll(t, 5)] : rare[roll(t, 7)];
}

static void take_step(twin *t) {
    shoal_entity *one = &t->handles[roll(t, HANDLES)], other = t->handles[roll(t, HANDLES)];
    const shoal_type *type = any_type(t), *second = any_type(t);
    uint64_t words[2] = {roll(t, 2) ? one->bits : roll(t, 3), roll(t, 100)};
    words[0] |= (uint64_t)!roll(t, 50) << 63;
    const void *value = roll(t, 4) && type->size ? words : NULL;
    uint32_t choice = roll(t, 100);
    shoal_status status = SHOAL_OK;
    if (choice < 25)
        *one = shoal_create_with_at(t->world, (shoal_value[]){{type, value}, {second, NULL}},
                                    roll(t, 3), NULL);
    else if (choice < 32)
        *one = shoal_instantiate(t->world, other);
    else if (choice < 42)
        status = shoal_destroy(t->world, *one);
    else if (choice < 67)
        status = shoal_add_at(t->world, one, 1, type, value, NULL);
    else if (choice < 87)
        status = shoal_remove_at(t->world, one, 1, type, NULL);
    else if (choice < 93)
        status = shoal_set_at(t->world, *one, type, words, 1, NULL);
    else if (choice < 98)
        status = shoal_enable_at(t->world, *one, type, false, NULL);
    else
        status = shoal_set_parent(t->world, *one, other);
    t->refusals += status;
}

static void pass_time(shoal_world *world, shoal_system *system) {
    (void)world;
    (void)system;
}

static void live_a_while(twin *t, int step) {
    for (int i = 0; i < 20; i++)
        take_step(t);
    shoal_world_update(t->world, 0);
    if (step == STEPS / 2)
        shoal_world_snapshot(t->world, t->earlier);
    if (step == STEPS * 3 / 4)
        shoal_world_restore(t->world, t->earlier);
    shoal_world_export(t->world, t->now);
}

TEST(the_direct_path_gives_the_handles_rows_and_stamps_of_the_general_one) {
    static twin twins[2];
    for (int i = 0; i < 2; i++) {
        twin *t = &twins[i];
        t->world = shoal_world_create(
            &(shoal_world_desc){.threads = 1, .strict = i, .on_diagnostic = ignore_diagnostic});
        t->now = shoal_snapshot_create(t->world);
        t->earlier = shoal_snapshot_create(t->world);
        shoal_system_add(t->world, &(shoal_system_desc){"Time", .update = pass_time});
        shoal_create_many(t->world, ((const shoal_type *[]){SHOAL_TYPE(Health), NULL}), 8200, NULL);
    }
    for (int step = 0; step < STEPS; step += 20) {
        size_t sizes[2];
        live_a_while(&twins[0], step);
        live_a_while(&twins[1], step);
        const void *direct = shoal_snapshot_bytes(twins[0].now, &sizes[0]);
        const void *general = shoal_snapshot_bytes(twins[1].now, &sizes[1]);
        assert_int_equal(sizes[0], sizes[1]);
        assert_false(memcmp(direct, general, sizes[0]));
    }
    assert_int_equal(twins[0].refusals, twins[1].refusals);
    assert_int_equal(shoal_count(twins[0].world, QUERY(SHOAL_WITH(Seen))),
                     shoal_count(twins[1].world, QUERY(SHOAL_WITH(Seen))));
    for (int i = 0; i < 2; i++) {
        assert_ok(shoal_world_validate(twins[i].world));
        shoal_snapshot_destroy(twins[i].now);
        shoal_snapshot_destroy(twins[i].earlier);
        shoal_world_destroy(twins[i].world);
    }
}

TEST(rows_that_leave_one_by_one_give_their_chunks_back) {
    shoal_world_trim(world);
    size_t before = f->memory.bytes;
    shoal_entity *all = numbered(world, 50000);
    for (size_t i = 1; i < 50000; i++)
        shoal_destroy(world, all[i]);
    shoal_world_trim(world);
    assert_true(f->memory.bytes < before + (size_t)50000 * 17);
    free(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(the_direct_path_gives_the_handles_rows_and_stamps_of_the_general_one),
        CASE(rows_that_leave_one_by_one_give_their_chunks_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
