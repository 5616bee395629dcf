#include "support/support.h"

SHOAL_TAG(Dazed, SHOAL_SPARSE, SHOAL_ENABLEABLE);
typedef struct {
    shoal_entity leader;
} Follows;
SHOAL_COMPONENT(Follows, SHOAL_LINK(leader, SHOAL_CLEAR_LINK));

static void idle(shoal_batch *batch) {
    (void)batch;
}

#define assert_verdict(call, answer, sentence)       \
    do {                                             \
        shoal_verdict verdict = call;                \
        assert_string_equal(verdict.text, sentence); \
        assert_int_equal(verdict.yes, answer);       \
    } while (0)

TEST(each_reason_for_skipping_is_told_in_turn) {
    shoal_system *group =
        shoal_system_add(world, &(shoal_system_desc){"Care", .kind = SHOAL_GROUP});
    shoal_system *heal = shoal_system_add(
        world, &(shoal_system_desc){"Heal", .group = "Care", .job = idle,
                                    .required = SHOAL_QUERY(SHOAL_WITH(Marked)),
                                    .query = SHOAL_QUERY(SHOAL_CHANGED(Health), SHOAL_WITH(Shield),
                                                         SHOAL_SINGLETON(Target))});
    assert_verdict(
        shoal_system_runs(heal), false,
        "Heal does not run, because its required query matches nothing: no entity has Marked.");
    shoal_create_with(world, SHOAL_ADD(Marked));
    assert_verdict(shoal_system_runs(heal), false,
                   "Heal does not run, because no entity has the singleton Target.");
    shoal_create_with(world, SHOAL_ADD(Target), SHOAL_ADD(Shield));
    shoal_entity prefab = shoal_create_with(world, SHOAL_ADD(Health), SHOAL_ADD(shoal_prefab));
    assert_verdict(shoal_system_runs(heal), false,
                   "Heal does not run, because only prefabs and disabled entities have Health.");
    shoal_entity patient = shoal_instantiate(world, prefab);
    assert_verdict(shoal_system_runs(heal), false,
                   "Heal does not run, because no one entity satisfies all the terms together.");
    shoal_add(world, patient, Shield);
    assert_verdict(shoal_system_runs(heal), true, "Heal runs.");
    run_frames(world, 1);
    assert_verdict(shoal_system_runs(heal), true,
                   "Heal runs, but its job gets no rows, because every entity is filtered out by a "
                   "switch, a value or having no change.");
    shoal_system_enable(group, false);
    assert_verdict(shoal_system_runs(heal), false,
                   "Heal is in Care, which does not run, because it is switched off.");
    shoal_system_remove(heal);
    assert_verdict(shoal_system_runs(heal), false,
                   "Heal does not run, because it has been removed.");
}

TEST(a_mismatch_names_its_term) {
    shoal_system *heal = shoal_system_add(
        world, &(shoal_system_desc){
                   "Heal", .query = SHOAL_QUERY(SHOAL_WITH(Shield), SHOAL_WITHOUT(Dazed))});
    shoal_entity patient = shoal_create_with(world, SHOAL_ADD(Dazed));
    assert_verdict(shoal_system_matches(heal, patient), false,
                   "Heal does not match 1v1, because its Shield is missing.");
    shoal_add(world, patient, Shield);
    assert_verdict(shoal_system_matches(heal, patient), false,
                   "Heal does not match 1v1, because it has Dazed, which the query excludes.");
    shoal_enable(world, patient, Dazed, false);
    assert_verdict(shoal_system_matches(heal, patient), true, "Heal matches 1v1.");
    shoal_destroy(world, patient);
    assert_verdict(shoal_system_matches(heal, patient), false,
                   "Heal does not match 1v1, because it is dead.");
}

static shoal_entity make_variant(shoal_world *world, uint32_t bits, const shoal_entity *leaders) {
    shoal_entity entity = shoal_create_with(world, SHOAL_SET(Team, {bits & 1}),
                                            SHOAL_SET(Follows, {leaders[bits >> 1 & 1]}));
    if (bits & 4)
        shoal_add(world, entity, Shield);
    if (bits & 8)
        shoal_add(world, entity, Dazed);
    if ((bits & 20) == 20)
        shoal_enable(world, entity, Shield, false);
    if ((bits & 40) == 40)
        shoal_enable(world, entity, Dazed, false);
    if (bits & 64)
        shoal_add(world, entity, shoal_disabled);
    return entity;
}

TEST(the_verdict_agrees_with_the_query_that_is_read_back) {
    shoal_entity leaders[] = {shoal_create(world), shoal_create(world)}, all[128];
    for (uint32_t i = 0; i < 128; i++)
        all[i] = make_variant(world, i, leaders);
    shoal_term first[] = {SHOAL_READ(Shield),         SHOAL_WITHOUT(Shield),
                          SHOAL_ANY(Shield),          SHOAL_TOGGLE(Shield),
                          SHOAL_SWITCHED_OFF(Shield), SHOAL_WHERE(Team, &(Team){1}),
                          SHOAL_WITH(shoal_disabled)};
    shoal_term second[] = {SHOAL_READ(Dazed),
                           SHOAL_WITHOUT(Dazed),
                           SHOAL_ANY(Dazed),
                           SHOAL_SWITCHED_OFF(Dazed),
                           SHOAL_WHERE(Follows, &(Follows){leaders[1]}),
                           SHOAL_OPTIONAL_SINGLETON(Target)};
    for (size_t pair = 0; pair < (size_t)7 * 6; pair++) {
        shoal_system *system = shoal_system_add(
            world,
            &(shoal_system_desc){"Any", .query = SHOAL_QUERY(first[pair / 6], second[pair % 6])});
        shoal_query query;
        assert_int_equal(shoal_system_query(system, &query), 2);
        assert_string_equal(query.terms[1].type->name, second[pair % 6].type->name);
        assert_int_equal(query.terms[1].flags, second[pair % 6].flags);
        shoal_entities list = shoal_list(world, &query);
        size_t matches = shoal_system_matches(system, leaders[0]).yes * (size_t)2;
        for (size_t i = 0; i < 128; i++)
            matches += shoal_system_matches(system, all[i]).yes;
        assert_true(list.count > 0);
        assert_int_equal(matches, list.count);
        for (size_t i = 0; i < list.count; i++)
            assert_true(shoal_system_matches(system, list.items[i]).yes);
        shoal_system_remove(system);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(each_reason_for_skipping_is_told_in_turn),
        CASE(a_mismatch_names_its_term),
        CASE(the_verdict_agrees_with_the_query_that_is_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
