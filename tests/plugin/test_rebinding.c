/* Which declaration of a name gives a type its defaults and former names. */
#include "support/support.h"

/* Declarations of one int32_t, as different builds of a program would make them. */
typedef struct build {
    shoal_type type;
    shoal_clause clauses[5];
} build;

static const shoal_type *declare(build *made, const char *name, double points, const char *former) {
    *made = (build){{name, 4, 4, made->clauses},
                    {{SHOAL_FIELD_I32, 0, 4, "points", NULL, {0}}, SHOAL_DEFAULT(points)}};
    if (former)
        made->clauses[2] = (shoal_clause)SHOAL_FORMERLY(former);
    return &made->type;
}

static int32_t new_value(shoal_world *world, const shoal_type *type) {
    shoal_entity entity = shoal_create(world);
    assert_ok(shoal_add_at(world, &entity, 1, type, NULL, NULL));
    int32_t value = *(const int32_t *)shoal_get_at(world, entity, type, NULL);
    shoal_destroy(world, entity);
    return value;
}

/* Imports a world whose one entity has the type, with the value 7. */
static shoal_entity import_one(shoal_world *world, const shoal_type *type) {
    shoal_world *other = shoal_world_create(&(shoal_world_desc){.threads = 1});
    shoal_entity entity = shoal_create(other);
    assert_ok(shoal_add_at(other, &entity, 1, type, &(int32_t){7}, NULL));
    shoal_snapshot *snapshot = shoal_snapshot_create(other);
    assert_ok(shoal_world_export(other, snapshot));
    size_t size;
    const void *bytes = shoal_snapshot_bytes(snapshot, &size);
    assert_ok(shoal_world_import(world, bytes, size));
    shoal_snapshot_destroy(snapshot);
    shoal_world_destroy(other);
    return entity;
}

TEST(a_thousand_reloads_bring_their_defaults_in_level_memory) {
    build made;
    const shoal_type_info *info = shoal_register_at(world, declare(&made, "Life", 0, NULL), NULL);
    size_t settled = 0;
    for (int reload = 1; reload <= 1000; reload++) {
        char former[16];
        snprintf(former, sizeof former, "old%d", reload);
        assert_ok(shoal_world_unbind(world, NULL));
        assert_int_equal(
            new_value(world, declare(&made, "Life", reload, reload % 2 ? NULL : former)), reload);
        assert_int_equal(*(const int32_t *)info->default_value, reload);
        settled = reload == 10 ? f->memory.bytes : settled;
    }
    assert_int_equal(f->memory.bytes, settled);
}

TEST(a_former_name_that_a_reload_brings_is_heeded) {
    build made, old;
    shoal_register_at(world, declare(&made, "Life", 1, NULL), NULL);
    assert_ok(shoal_world_unbind(world, NULL));
    shoal_register_at(world, declare(&made, "Life", 1, "hp"), NULL);
    declare(&old, "Life", 1, NULL);
    old.clauses[0].text = "hp";
    shoal_entity entity = import_one(world, &old.type);
    assert_int_equal(*(const int32_t *)shoal_get_at(world, entity, &made.type, NULL), 7);
}

TEST(a_save_gives_way_to_the_program_whichever_comes_first) {
    build old;
    import_one(world, declare(&old, "Health", 5, NULL));
    assert_int_equal(new_value(world, SHOAL_TYPE(Health)), 100);
    assert_ok(shoal_world_unbind(world, NULL));
    shoal_entity entity = import_one(world, &old.type);
    assert_int_equal(new_value(world, shoal_component_by_index(world, entity, 0)->type), 100);
}

TEST(kept_commands_merges_and_copies_do_not_bind_a_type) {
    build old;
    shoal_world *other = shoal_world_create(&(shoal_world_desc){.threads = 1});
    const shoal_type *copy = shoal_register_at(other, declare(&old, "Health", 5, NULL), NULL)->type;
    shoal_cmd_add_at(shoal_barrier_commands(world, NULL), shoal_create(world), &old.type, NULL,
                     NULL);
    assert_ok(shoal_world_unbind(world, NULL));
    run_frames(world, 1);
    assert_int_equal(new_value(other, copy), 5);
    assert_ok(shoal_world_merge(world, other, NULL, 0));
    assert_int_equal(new_value(world, copy), 5);
    assert_int_equal(new_value(world, SHOAL_TYPE(Health)), 100);
    assert_ok(shoal_world_unbind(world, NULL));
    assert_int_equal(new_value(world, copy), 100);
    assert_ok(shoal_world_unbind(world, NULL));
    shoal_world_destroy(other);
}

TEST(a_second_declaration_with_other_defaults_is_reported_once) {
    build same, other;
    shoal_register(world, Health);
    assert_int_equal(new_value(world, declare(&same, "Health", 100, "hp")), 100);
    assert_int_equal(new_value(world, declare(&other, "Health", 5, NULL)), 100);
    expect_report(f, SHOAL_WARNING_IGNORED, "defaults for Health");
}

TEST(without_memory_for_new_defaults_the_old_ones_stay_until_the_next_try) {
    build old;
    const shoal_type_info *info = shoal_register_at(world, declare(&old, "Health", 5, NULL), NULL);
    assert_ok(shoal_world_unbind(world, NULL));
    f->memory.fail_at = f->memory.calls + 1;
    assert_null(shoal_register(world, Health));
    expect_report(f, SHOAL_ERROR_OUT_OF_MEMORY, "adding a type");
    assert_int_equal(*(const int32_t *)info->default_value, 5);
    assert_int_equal(new_value(world, SHOAL_TYPE(Health)), 100);
}

TEST(opaque_bytes_are_another_layout_than_ignored_members) {
    build ignoring = {{"Handle", 4, 4, ignoring.clauses},
                      {{SHOAL_CLAUSE_IGNORED, 0, 4, "file", NULL, {0}}}};
    build opaque = {{"Handle", 4, 4, opaque.clauses}, {{0}}};
    import_one(world, &ignoring.type);
    assert_null(shoal_register_at(world, &opaque.type, NULL));
    expect_report(f, SHOAL_ERROR_TYPE_CONFLICT, "Handle");
}

/* Release 1.0 wrote the image: one entity with a shared Material of id 7, whose `gpu` is ignored.
 */
TEST(an_old_save_with_an_ignored_member_in_a_shared_type_opens_whole) {
    size_t size;
    char *image = read_file(SOURCE_FOLDER "/tests/plugin/shared-ignored.image", &size);
    assert_ok(shoal_world_import(world, image, size));
    free(image);
    shoal_entity entity = {1ULL << 32 | 1};
    const shoal_type_info *material = shoal_component_by_index(world, entity, 0);
    assert_int_equal(*(const uint32_t *)shoal_get_at(world, entity, material->type, NULL), 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_thousand_reloads_bring_their_defaults_in_level_memory),
        CASE(a_former_name_that_a_reload_brings_is_heeded),
        CASE(a_save_gives_way_to_the_program_whichever_comes_first),
        CASE(kept_commands_merges_and_copies_do_not_bind_a_type),
        CASE(a_second_declaration_with_other_defaults_is_reported_once),
        CASE(without_memory_for_new_defaults_the_old_ones_stay_until_the_next_try),
        CASE(opaque_bytes_are_another_layout_than_ignored_members),
        CASE(an_old_save_with_an_ignored_member_in_a_shared_type_opens_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
