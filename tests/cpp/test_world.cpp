/* A world's own calls, and loops on the main thread. */
#include "support.hpp"

template <typename T> static int32_t points_of(shoal::world_ref world, shoal::entity entity) {
    return world.get<T>(entity)->points;
}

TEST(components_are_added_written_and_removed_by_type) {
    shoal::entity entity = world.create();
    world.emplace<Health>(entity, 5);
    world.edit<Health>(entity)->points++;
    assert_int_equal(points_of<Health>(world, entity), 6);
    world.set<Health>(entity, {0});
    assert_int_equal(points_of<Health>(world, entity), 0);
    world.add(entity, Burning{});
    assert_true((world.has<Health, Burning>(entity)));
    world.remove<Burning>(entity);
    assert_false((world.has<Health, Burning>(entity)));
    world.destroy_all<Health>();
    assert_false(world.alive(entity));
}

TEST(reports_name_the_callers_line) {
    assert_null(world.get<Health>(shoal::null));
    f.expect("test_world.cpp", __LINE__ - 1);
    world.emplace<Health>(shoal::null, 1);
    f.expect("test_world.cpp", __LINE__ - 1);
    world.commands().set(world.create(), Health{});
    world.update(0);
    f.expect("Health", __LINE__ - 2);
}

TEST(a_site_is_made_once_and_may_go_without_memory) {
    const char *file = "game.cpp", *first = shoal_site_of(world, file, 1);
    assert_string_equal(shoal_site_of(world, file, 257), "game.cpp:257");
    f.memory.fail_at = f.memory.calls + 1;
    f.memory.stays_short = true;
    assert_ptr_equal(shoal_site_of(world, file, 1), first);
    assert_null(shoal_site_of(world, file, 2));
    f.memory.fail_at = 0;
}

TEST(parameters_choose_the_rows_of_each) {
    shoal::entity sick = world.create({Health{}, Poison{3}}), well = world.create({Health{}});
    shoal::entity cured = world.create({Health{}, Poison{}, Burning{}});
    world.enable<Poison>(cured, false);
    world.each([](Health &health, const Poison *poison, shoal::without<Burning>) {
        health.points -= poison ? poison->dose : 0;
    });
    assert_int_equal(world.get<Health>(sick)->points, 97);
    assert_int_equal(world.get<Health>(well)->points, 100);
    assert_int_equal(world.get<Health>(cured)->points, 100);
    assert_int_equal(world.count<shoal::switched_off<Poison>>(), 1);
    assert_int_equal((world.count<Health, shoal::any_of<Poison, Burning>>()), 2);

    world.each([](shoal::toggle<Poison> poisoned, const Burning *burning) {
        poisoned = burning != nullptr;
    });
    assert_false(world.is_enabled<Poison>(sick));
    assert_true(world.is_enabled<Poison>(cured));
}

TEST(a_view_binds_the_entity_and_its_components) {
    shoal::entity burning = world.create({Health{1}, Poison{10}, Burning{}});
    for (int i = 0; i < 3000; i++)
        world.create({Health{}, Poison{}});
    int sum = 0;
    for (auto [entity, health, poison] : world.view<Health, const Poison>()) {
        static_assert(std::is_same_v<decltype(poison), const Poison &>);
        health.points += poison.dose;
        sum += entity != burning;
    }
    assert_int_equal(sum, 3000);
    for (auto [entity, health, commands] : world.view<const Health, Burning, shoal::commands>()) {
        assert_int_equal(health.points, 11);
        commands.destroy(entity);
    }
    world.update(0);
    assert_false(world.alive(burning));
}

static shoal::entity first_in(const shoal::view<Health> &view) {
    for (auto row : view)
        return std::get<0>(row);
    return shoal::null;
}

TEST(leaving_a_view_early_ends_its_loop) {
    auto view = world.view<Health>();
    assert_true(first_in(view) == shoal::null);
    shoal::entity entity = world.create({Health{}});
    assert_true(first_in(view) == entity);
    assert_int_equal(world.destroy(entity), SHOAL_OK);
}

TEST(an_exception_in_each_reaches_the_caller_and_leaves_the_world_usable) {
    world.create({Health{}});
    world.create({Health{}, Burning{}});
    int calls = 0, caught = 0;
    try {
        world.each([&calls](const Health &) { throw std::range_error(std::to_string(++calls)); });
    } catch (const std::range_error &) {
        caught++;
    }
    assert_int_equal(calls, 1);
    assert_int_equal(caught, 1);
    assert_true(world.create() != shoal::null);
}

struct Step {
    int32_t x = -1;
};
SHOAL_DECLARE(Step, SHOAL_BUFFER(2), SHOAL_I32(x));

TEST(a_dynamic_buffer_is_a_container) {
    shoal::entity entity = world.create({Step{1}});
    assert_false(static_cast<bool>(world.buffer<Step>(world.create())));
    world.each([](shoal::buffer<Step> &path) {
        path.reserve(3);
        for (int32_t x = 2; x <= 5; x++)
            path.push_back({x});
        path.erase(1, 2);
        path.insert(0, path[2]);
        path.resize(5);
    });
    std::string steps;
    for (const Step &step : world.buffer<const Step>(entity))
        steps += std::to_string(step.x);
    assert_string_equal(steps.c_str(), "5145-1");
}

int main() {
    const CMUnitTest tests[] = {
        CASE(components_are_added_written_and_removed_by_type),
        CASE(reports_name_the_callers_line),
        CASE(a_site_is_made_once_and_may_go_without_memory),
        CASE(parameters_choose_the_rows_of_each),
        CASE(a_view_binds_the_entity_and_its_components),
        CASE(leaving_a_view_early_ends_its_loop),
        CASE(an_exception_in_each_reaches_the_caller_and_leaves_the_world_usable),
        CASE(a_dynamic_buffer_is_a_container),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
