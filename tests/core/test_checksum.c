#include "support/support.h"

/* One type as a 32-bit and a 64-bit compiler would lay it out. */
typedef struct {
    uint8_t kind;
    char name[7];
    uint32_t cache;
    int32_t gold;
} Narrow;
typedef struct {
    uint8_t kind;
    char name[7];
    uint64_t cache;
    int32_t gold;
} Wide;
SHOAL_COMPONENT(Narrow, SHOAL_U8(kind), SHOAL_TEXT(name), SHOAL_IGNORED(cache), SHOAL_I32(gold));
SHOAL_COMPONENT(Wide, SHOAL_U8(kind), SHOAL_TEXT(name), SHOAL_IGNORED(cache), SHOAL_I32(gold));

static uint64_t checksum_with(fixture *f, shoal_type type, const void *value) {
    type.name = "Purse";
    shoal_world *world = reopen(f, (shoal_world_desc){.threads = 1});
    for (int i = 0; i < 1500; i++)
        shoal_create_with_at(world, &(shoal_value){&type, value}, 1, NULL);
    shoal_system *system = shoal_system_add(world, &(shoal_system_desc){"Bank", .state = &type});
    memcpy(shoal_system_state_at(system, &type, NULL), value, type.size);
    uint64_t checksum = shoal_world_checksum(world);
    shoal_world_unbind(world, NULL);
    return checksum;
}

TEST(the_checksum_follows_values_and_not_their_layout) {
    uint64_t narrow = checksum_with(f, *SHOAL_TYPE(Narrow), &(Narrow){1, "ab\0junk", 7, 50});
    assert_int_equal(checksum_with(f, *SHOAL_TYPE(Wide), &(Wide){1, "ab", 99, 50}), narrow);
    assert_int_not_equal(checksum_with(f, *SHOAL_TYPE(Wide), &(Wide){1, "ab", 99, 51}), narrow);
    assert_int_not_equal(checksum_with(f, *SHOAL_TYPE(Wide), &(Wide){1, "ac", 99, 50}), narrow);
}

TEST(the_checksum_sees_the_order_of_rows_which_the_hash_does_not) {
    shoal_entity *all = numbered(world, 3);
    uint64_t hash = shoal_world_hash(world), checksum = shoal_world_checksum(world);
    shoal_add(world, all[0], Marked);
    shoal_remove(world, all[0], Marked);
    assert_int_equal(shoal_world_hash(world), hash);
    assert_int_not_equal(shoal_world_checksum(world), checksum);
    free(all);
}

static void expect_new_checksum(shoal_world *world, uint64_t *seen, size_t *count) {
    seen[*count] = shoal_world_checksum(world);
    for (size_t i = 0; i < *count; i++)
        assert_int_not_equal(seen[i], seen[*count]);
    ++*count;
}

TEST(every_kind_of_state_moves_the_checksum) {
    uint64_t seen[16];
    size_t count = 0;
    shoal_entity root =
        shoal_create_with(world, SHOAL_ADD(Shield), SHOAL_ADD(Hit), SHOAL_ADD(Team));
    shoal_entity first = shoal_create(world), second = shoal_create(world);
    shoal_set_parent(world, first, root);
    shoal_set_parent(world, second, root);
    expect_new_checksum(world, seen, &count);
    shoal_enable(world, root, Shield, false);
    expect_new_checksum(world, seen, &count);
    shoal_append(world, root, Hit, {.amount = 0});
    expect_new_checksum(world, seen, &count);
    shoal_set(world, root, Team, {1});
    expect_new_checksum(world, seen, &count);
    shoal_set_parent(world, first, root);
    expect_new_checksum(world, seen, &count);
    for (int i = 0; i < 2; i++) {
        shoal_destroy(world, shoal_create(world));
        expect_new_checksum(world, seen, &count);
    }
    shoal_system_enable(shoal_system_find(world, SHOAL_PRESENTATION), false);
    expect_new_checksum(world, seen, &count);
    shoal_world_step(world);
    expect_new_checksum(world, seen, &count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(the_checksum_follows_values_and_not_their_layout),
        CASE(the_checksum_sees_the_order_of_rows_which_the_hash_does_not),
        CASE(every_kind_of_state_moves_the_checksum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
