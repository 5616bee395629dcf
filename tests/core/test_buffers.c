#include "support/support.h"

static void expect_amounts(shoal_buffer *hits, const char *digits) {
    const Hit *items = shoal_items(hits, Hit);
    assert_int_equal(hits->count, strlen(digits));
    for (size_t i = 0; i < hits->count; i++)
        assert_int_equal(items[i].amount, digits[i] - '0');
}

static shoal_buffer new_hits(shoal_world *world) {
    shoal_entity victim = shoal_create(world);
    shoal_add(world, victim, Hit);
    return shoal_edit_buffer(world, victim, Hit);
}

TEST(items_are_inserted_and_removed_in_order) {
    shoal_buffer hits = new_hits(world);
    assert_ok(shoal_buffer_insert(&hits, 0, Hit, {.amount = 3}));
    assert_ok(shoal_buffer_insert(&hits, 0, Hit, {.amount = 1}));
    /* Its own last item, at the moment when the buffer outgrows the chunk. */
    assert_ok(shoal_buffer_insert_at(&hits, 0, SHOAL_TYPE(Hit), shoal_items(&hits, Hit) + 1, NULL));
    assert_ok(shoal_buffer_insert(&hits, 2, Hit, {.amount = 2}));
    assert_ok(shoal_buffer_insert(&hits, 4, Hit, {.amount = 4}));
    expect_amounts(&hits, "31234");
    assert_ok(shoal_buffer_remove(&hits, 1, 2));
    assert_ok(shoal_buffer_remove(&hits, 3, 0));
    expect_amounts(&hits, "334");

    shoal_buffer_insert(&hits, 4, Hit, {.amount = 9});
    expect_report(f, SHOAL_ERROR_ARGUMENT, "past its end");
    shoal_buffer_remove(&hits, 2, SIZE_MAX);
    expect_report(f, SHOAL_ERROR_ARGUMENT, "past its end");
    expect_amounts(&hits, "334");
}

TEST(items_stay_in_place_within_what_was_reserved) {
    shoal_buffer hits = new_hits(world);
    assert_ok(shoal_buffer_reserve(&hits, 500));
    const Hit *items = shoal_items(&hits, Hit);
    assert_int_equal(hits.count, 0);
    for (int i = 0; i < 500; i++)
        assert_ok(shoal_buffer_append(&hits, Hit, {.amount = i}));
    assert_ptr_equal(shoal_items(&hits, Hit), items);
    shoal_buffer_reserve(&hits, SIZE_MAX);
    expect_report(f, SHOAL_ERROR_LIMIT, "growing a buffer");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(items_are_inserted_and_removed_in_order),
        CASE(items_stay_in_place_within_what_was_reserved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
