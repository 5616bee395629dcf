#include "support/support.h"

#include <dlfcn.h>

/* Returns the level when it was attached, or -1. It leaves a command of its own waiting. */
static int32_t visit(shoal_world *world, const char *file) {
    void *library = dlopen(file, RTLD_NOW), *symbol = library ? dlsym(library, "attach") : NULL;
    assert_non_null(symbol);
    const int32_t *(*attach)(shoal_world *);
    memcpy(&attach, &symbol, sizeof symbol);
    const int32_t *level = attach(world);
    int32_t found = level ? *level : -1;
    run_frames(world, 2);
    assert_ok(shoal_world_unbind(world, "plugin"));
    assert_int_equal(dlclose(library), 0);
    assert_null(dlopen(file, RTLD_NOW | RTLD_NOLOAD));
    run_frames(world, 2);
    return found;
}

TEST(a_library_is_unloaded_and_loaded_again) {
    assert_int_equal(visit(world, PLUGIN_1), 0);
    assert_int_equal(visit(world, PLUGIN_10), 2);
    assert_int_equal(visit(world, PLUGIN_100), -1);
    expect_report(f, SHOAL_ERROR_TYPE_CONFLICT, "Charge");
    assert_int_equal(visit(world, PLUGIN_1), 22);
}

TEST(a_library_that_is_loaded_again_brings_its_defaults) {
    visit(world, PLUGIN_1);
    const shoal_type_info *charge =
        shoal_component_by_index(world, (shoal_entity){1ULL << 32 | 1}, 0);
    assert_int_equal(*(const int32_t *)charge->default_value, 1);
    visit(world, PLUGIN_10);
    assert_int_equal(*(const int32_t *)charge->default_value, 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_library_is_unloaded_and_loaded_again),
        CASE(a_library_that_is_loaded_again_brings_its_defaults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
