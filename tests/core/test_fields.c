/* Nested structs, ranges, help, and finding a type by name. */
#include "support/support.h"

typedef struct Weapon {
    float reach;
    char title[4];
    shoal_entity maker;
} Weapon;
SHOAL_COMPONENT(Weapon, SHOAL_SPARSE, SHOAL_FORMERLY("Arm"), SHOAL_F32(reach), SHOAL_DEFAULT(2),
                SHOAL_RANGE(0.5, 30), SHOAL_HELP("In metres."), SHOAL_FORMERLY("length"),
                SHOAL_TEXT(title), SHOAL_DEFAULT_TEXT("axe"), SHOAL_LINK(maker, SHOAL_CLEAR_LINK));

typedef struct Arms {
    int64_t gold;
    Weapon best, spare[2];
} Arms;
SHOAL_COMPONENT(Arms, SHOAL_I64(gold), SHOAL_STRUCT(best, Weapon), SHOAL_FORMERLY("first"),
                SHOAL_HELP("In the hand."), SHOAL_STRUCT(spare, Weapon));

typedef struct Seed {
    uint16_t state[4];
} Seed;
SHOAL_COMPONENT(Seed);

typedef struct Army {
    Seed seed;
    Arms ranks[1];
} Army;
SHOAL_COMPONENT(Army, SHOAL_STRUCT(seed, Seed), SHOAL_STRUCT(ranks, Arms));

static const shoal_field *field_named(const shoal_type_info *info, const char *name) {
    for (uint32_t i = 0; i < info->field_count; i++)
        if (strcmp(info->fields[i]->name, name) == 0)
            return info->fields[i];
    fail_msg("no field %s", name);
    return NULL;
}

TEST(a_nested_struct_stands_for_its_fields_and_their_defaults) {
    const shoal_type_info *info = shoal_register(world, Army);
    assert_int_equal(info->field_count, 11);
    assert_int_equal(info->kinds, 0);
    assert_int_equal(field_named(info, "seed")->count, sizeof(Seed));
    assert_int_equal(field_named(info, "ranks[0].spare[1].maker")->offset,
                     offsetof(Army, ranks[0].spare[1].maker));
    const Army *army = info->default_value;
    assert_true(army->ranks[0].spare[1].reach == 2);
    assert_string_equal(army->ranks[0].best.title, "axe");
}

static void read_spare_reach(shoal_batch *batch) {
    *(float *)shoal_batch_data(batch) = shoal_read(batch, Arms)->spare[1].reach;
}

TEST(a_job_takes_a_nested_declaration_for_the_flat_copy) {
    shoal_add(world, shoal_create(world), Arms);
    float reach = 0;
    shoal_term copy = {shoal_register(world, Arms)->type, SHOAL_TERM_READ, NULL};
    shoal_each(world, &(shoal_job_desc){read_spare_reach, SHOAL_QUERY(copy), .data = &reach});
    assert_true(reach == 2);
}

TEST(nested_links_take_placeholders_and_follow_their_rule) {
    shoal_command_buffer *buffer = shoal_command_buffer_create(world);
    shoal_commands *commands = shoal_command_buffer_writer(buffer);
    shoal_entity smith = shoal_cmd_create(commands), knight = shoal_cmd_create(commands);
    shoal_cmd_add_value(commands, knight, Arms, {.spare[1].maker = smith});
    assert_ok(shoal_command_buffer_play(buffer));
    smith = shoal_resolve(world, smith);
    knight = shoal_resolve(world, knight);
    assert_same(shoal_get(world, knight, Arms)->spare[1].maker, smith);
    assert_int_equal(shoal_sources(world, smith, Arms).count, 1);
    shoal_destroy(world, smith);
    assert_true(shoal_is_null(shoal_get(world, knight, Arms)->spare[1].maker));
}

/* The next world reads the save of this one. */
static shoal_world *reopen_with(fixture *f, const shoal_type *type) {
    shoal_snapshot *snapshot = shoal_snapshot_create(f->world);
    assert_ok(shoal_world_snapshot_at(f->world, snapshot, true, NULL));
    size_t size;
    const void *bytes = shoal_snapshot_bytes(snapshot, &size);
    void *copy = memcpy(test_malloc(size), bytes, size);
    shoal_snapshot_destroy(snapshot);
    shoal_world *world = reopen(f, (shoal_world_desc){.threads = 1});
    if (type)
        shoal_register_at(world, type, NULL);
    assert_ok(shoal_world_import_at(world, copy, size, NULL));
    test_free(copy);
    return world;
}

TEST(a_save_follows_a_renamed_struct_and_its_renamed_field) {
    static const shoal_clause clauses[] = {{SHOAL_FIELD_F32, 0, 4, "first.length", NULL, {0}}, {0}};
    static const shoal_type old = {"Arms", 4, 4, clauses};
    shoal_entity knight = shoal_create(world);
    shoal_add_at(world, &knight, 1, &old, &(float){7}, NULL);
    world = reopen_with(f, SHOAL_TYPE(Arms));
    assert_true(shoal_get(world, knight, Arms)->best.reach == 7);
    assert_true(shoal_get(world, knight, Arms)->spare[0].reach == 2);
}

TEST(a_range_and_help_reach_the_field_and_no_save) {
    shoal_add(world, shoal_create(world), Arms);
    uint64_t hash = shoal_world_hash(world);
    world = reopen_with(f, NULL);
    const shoal_type_info *info = shoal_type_by_name(world, "Arms");
    const shoal_field *reach = field_named(info, "best.reach");
    assert_null(reach->help);
    assert_false(reach->has_range);

    assert_ptr_equal(shoal_register(world, Arms), info);
    assert_string_equal(reach->help, "In metres.");
    assert_true(reach->has_range && reach->least == 0.5 && reach->most == 30);
    assert_string_equal(field_named(info, "best.title")->help, "In the hand.");
    assert_null(field_named(info, "spare[0].title")->help);
    assert_int_equal(shoal_world_hash(world), hash);
}

TEST(a_type_is_found_by_its_name_or_a_former_one) {
    assert_null(shoal_type_by_name(world, "Weapon"));
    const shoal_type_info *info = shoal_register(world, Weapon);
    assert_ptr_equal(shoal_type_by_name(world, "Weapon"), info);
    assert_ptr_equal(shoal_type_by_name(world, "Arm"), info);
    assert_null(shoal_type_by_name(world, "length"));
    assert_null(shoal_type_by_name(world, NULL));
    expect_report(f, SHOAL_ERROR_ARGUMENT, "name of the type is null");
}

typedef Weapon Backwards;
SHOAL_COMPONENT(Backwards, SHOAL_LOCAL, SHOAL_F32(reach), SHOAL_RANGE(2, 1));
typedef Weapon RangedText;
SHOAL_COMPONENT(RangedText, SHOAL_LOCAL, SHOAL_TEXT(title), SHOAL_RANGE(1, 2));
typedef Arms Defaulted;
SHOAL_COMPONENT(Defaulted, SHOAL_LOCAL, SHOAL_STRUCT(best, Weapon), SHOAL_DEFAULT(1));
typedef struct Armoury {
    Weapon all[100];
} Armoury;
SHOAL_COMPONENT(Armoury, SHOAL_STRUCT(all, Weapon));

TEST(wrong_ranges_and_structs_are_refused_by_name) {
    assert_null(shoal_register(world, Backwards));
    expect_report(f, SHOAL_ERROR_BAD_TYPE, "ends before it starts: reach");
    assert_null(shoal_register(world, RangedText));
    expect_report(f, SHOAL_ERROR_BAD_TYPE, "follows no number: title");
    assert_null(shoal_register(world, Defaulted));
    expect_report(f, SHOAL_ERROR_BAD_TYPE, "after a struct");
    assert_null(shoal_register(world, Armoury));
    expect_report(f, SHOAL_ERROR_LIMIT, "SHOAL_MAX_FIELDS");
}

#define WRAP(Outer, Inner) \
    typedef struct Outer { \
        Inner in;          \
    } Outer;               \
    SHOAL_COMPONENT(Outer, SHOAL_STRUCT(in, Inner))
WRAP(Deep1, Weapon);
WRAP(Deep2, Deep1);
WRAP(Deep3, Deep2);
WRAP(Deep4, Deep3);
WRAP(Deep5, Deep4);
WRAP(Deep6, Deep5);
WRAP(Deep7, Deep6);
WRAP(Deep8, Deep7);
WRAP(Deep9, Deep8);

TEST(structs_nest_as_deep_as_the_limit) {
    assert_string_equal(shoal_register(world, Deep8)->fields[0]->name,
                        "in.in.in.in.in.in.in.in.reach");
    assert_null(shoal_register(world, Deep9));
    expect_report(f, SHOAL_ERROR_LIMIT, "SHOAL_MAX_NESTING");
}

typedef struct {
    int32_t range;
    Target aims[2];
} Battery;
SHOAL_COMPONENT(Battery, SHOAL_I32(range), SHOAL_STRUCT(aims, Target));

TEST(a_column_of_commands_resolves_the_placeholders_in_nested_structs) {
    shoal_commands *commands = shoal_barrier_commands(world, NULL);
    shoal_entity decoy = shoal_cmd_create(commands);
    shoal_entity first = shoal_cmd_create_many(commands, 2);
    Battery *batteries = shoal_cmd_column(commands, Battery);
    assert_non_null(batteries);
    batteries[1].aims[1].entity = decoy;
    run_frames(world, 1);
    assert_same(
        shoal_get(world, shoal_resolve(world, shoal_nth(first, 1)), Battery)->aims[1].entity,
        shoal_resolve(world, decoy));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_nested_struct_stands_for_its_fields_and_their_defaults),
        CASE(a_job_takes_a_nested_declaration_for_the_flat_copy),
        CASE(nested_links_take_placeholders_and_follow_their_rule),
        CASE(a_save_follows_a_renamed_struct_and_its_renamed_field),
        CASE(a_range_and_help_reach_the_field_and_no_save),
        CASE(a_type_is_found_by_its_name_or_a_former_one),
        CASE(wrong_ranges_and_structs_are_refused_by_name),
        CASE(structs_nest_as_deep_as_the_limit),
        CASE(a_column_of_commands_resolves_the_placeholders_in_nested_structs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
