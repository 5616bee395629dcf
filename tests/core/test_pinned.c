/* Worlds of several chunks, held to what release 1.0.0 made of them. Users keep hashes beside their
 * replays, and the order of rows decides their random numbers and later handles.
 *
 * A failure here is a break, and no reason to take new values. For a new story, take them by
 * linking this file against that release. */
#include "support/support.h"

#include <inttypes.h>

/* An image holds the sites of waiting commands, which must not depend on paths or lines. */
static const char SITE[] = "pinned.c:1", OTHER_SITE[] = "pinned.c:2";
#undef SHOAL_HERE
#define SHOAL_HERE SITE

enum { CHUNK = 8192, CROWD = 4 * CHUNK + 700 };

/* Each is a digest of every moment that a story has noted. */
typedef struct digests {
    uint64_t hash, rows, image;
} digests;

typedef struct story {
    shoal_world *world;
    shoal_entity *crowd; /* CROWD entities whose Health is their number. */
    shoal_entity prefab, part;
    digests seen;
} story;

static void absorb(uint64_t *digest, uint64_t word) {
    *digest = (*digest ^ word) * 0x9E3779B97F4A7C15U;
    *digest ^= *digest >> 29;
}

static void absorb_rows(shoal_batch *batch) {
    absorb(shoal_batch_data(batch), shoal_batch_count(batch));
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        absorb(shoal_batch_data(batch), shoal_batch_entities(batch)[i].bits);
}

/* Version 1 was the same bytes, without the tag and size of each section. */
static void absorb_as_version_1(uint64_t *digest, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < 4; i++)
        absorb(digest, i == 0);
    for (size_t at = 4; at < size - 4;) {
        uint64_t length;
        memcpy(&length, bytes + at + 4, sizeof length);
        for (at += 12; length--; at++)
            absorb(digest, bytes[at]);
    }
}

static void note(story *s) {
    absorb(&s->seen.hash, shoal_world_hash(s->world));
    shoal_job_desc rows = {.run = absorb_rows,
                           .query = SHOAL_QUERY(SHOAL_TERM(shoal_prefab, SHOAL_TERM_OPTIONAL),
                                                SHOAL_TERM(shoal_disabled, SHOAL_TERM_OPTIONAL)),
                           .data = &s->seen.rows};
    assert_ok(shoal_each(s->world, &rows));

    shoal_snapshot *image = shoal_snapshot_create(s->world);
    assert_ok(shoal_world_export(s->world, image));
    size_t size;
    const uint8_t *bytes = shoal_snapshot_bytes(image, &size);
    absorb_as_version_1(&s->seen.image, bytes, size);
    shoal_snapshot_destroy(image);
}

/* Notes the world while its commands wait, and again when they have played. */
static void note_frame(story *s) {
    note(s);
    run_frames(s->world, 1);
    note(s);
}

static void expect_story(fixture *f, void (*tell)(story *), digests pinned) {
    shoal_world_desc hosts[] = {
        {.threads = 1}, {.threads = 3}, {.threads = 4, .executor = executor_with(REVERSED)}};
    for (size_t i = 0; i < sizeof hosts / sizeof *hosts; i++) {
        story s = {.world = reopen(f, hosts[i])};
        s.crowd = numbered(s.world, CROWD);
        tell(&s);
        free(s.crowd);
        if (memcmp(&s.seen, &pinned, sizeof pinned) != 0)
            fail_msg("on %u threads, the hash, rows and image are {0x%016" PRIX64 "U, 0x%016" PRIX64
                     "U, 0x%016" PRIX64 "U}",
                     hosts[i].threads, s.seen.hash, s.seen.rows, s.seen.image);
    }
}

/* Each story is a test, with its three digests. */
#define STORY(name, ...)                                      \
    static void tell_##name(story *s);                        \
    TEST(name) {                                              \
        expect_story(f, tell_##name, (digests){__VA_ARGS__}); \
    }                                                         \
    static void tell_##name(story *s)

/* A root that aims at its grandchild, whose parent holds a buffer that names the root. */
static void make_prefab(story *s) {
    s->prefab = with_health(s->world, 7);
    shoal_entity middle = shoal_create(s->world);
    s->part = with_health(s->world, 8);
    assert_ok(shoal_set_parent(s->world, middle, s->prefab));
    assert_ok(shoal_set_parent(s->world, s->part, middle));
    assert_ok(shoal_add_value(s->world, s->prefab, Target, {s->part, 1}));
    assert_ok(shoal_add_value(s->world, middle, Hit, {s->prefab, 2}));
    assert_ok(shoal_add(s->world, s->prefab, shoal_prefab));
}

STORY(calls_hand_whole_chunks_to_other_archetypes, 0x06963CDBAD58FDA2U, 0xF9F1F3D696FF74D9U,
      0x6CF6CE7D481A345FU) {
    /* The destination has a partial chunk of its own, which the adopted ones go ahead of. */
    assert_ok(shoal_add_many(s->world, s->crowd + CROWD - 100, 100, Marked));
    assert_ok(shoal_add_many(s->world, s->crowd + CHUNK, CHUNK, Marked));
    note(s);
    assert_ok(shoal_add_all(s->world, QUERY(SHOAL_WITH(Health)), Marked));
    note(s);
    assert_ok(shoal_add_value_all(s->world, QUERY(SHOAL_WITH(Marked)), Team, {1}));
    note(s);
    assert_ok(
        shoal_add_at(s->world, s->crowd, (size_t)2 * CHUNK, SHOAL_TYPE(Team), &(Team){2}, SITE));
    note(s);
    assert_ok(shoal_add_value_all(s->world, QUERY(SHOAL_WHERE(Team, &(Team){1})), Team, {2}));
    note(s);
    assert_ok(shoal_remove_all(s->world, QUERY(SHOAL_WITH(Team)), Marked));
    note(s);
}

/* The bands of the first and third chunks go to one team, and the rest to another. */
static void join_teams(shoal_batch *batch) {
    int32_t side = (int32_t)(shoal_batch_first(batch) / CHUNK % 2);
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        shoal_cmd_add_value(shoal_batch_commands(batch), shoal_batch_entities(batch)[i], Team,
                            {side});
}

STORY(commands_hand_whole_chunks_to_other_archetypes, 0xEA076C05CFA40D19U, 0xE4381FF81D6F2E37U,
      0xAE7C0E790F2B86B3U) {
    shoal_commands *commands = shoal_barrier_commands(s->world, NULL);
    for (size_t i = CROWD; i-- > CHUNK - 10;)
        shoal_cmd_add(commands, s->crowd[i], Marked);
    note_frame(s);
    shoal_cmd_remove_all(shoal_barrier_commands(s->world, NULL), QUERY(SHOAL_WITH(Health)), Marked);
    note_frame(s);
    shoal_schedule(s->world,
                   &(shoal_job_desc){.run = join_teams, .query = SHOAL_QUERY(SHOAL_WITH(Health))});
    note_frame(s);
    shoal_cmd_add_value_all(shoal_barrier_commands(s->world, NULL), QUERY(SHOAL_WITH(Team)), Team,
                            {5});
    note_frame(s);
}

static void replace_some(shoal_batch *batch) {
    shoal_commands *commands = shoal_batch_commands(batch);
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        uint32_t luck = shoal_random(batch) % 8;
        if (luck < 3)
            shoal_cmd_destroy(commands, shoal_batch_entities(batch)[i]);
        if (luck < 2 || luck == 7)
            shoal_cmd_add_value(commands, shoal_cmd_create(commands), Health, {(int32_t)i});
        if (luck == 4)
            shoal_cmd_add(commands, shoal_batch_entities(batch)[i], Socket);
    }
}

STORY(respawns_take_the_slots_and_rows_of_the_destroyed, 0x7C4DAC8C8A3AC2F3U, 0xA9A9218E4C19BA52U,
      0x871161750CA7A50DU) {
    for (size_t i = 0; i < CROWD; i += 97)
        assert_ok(shoal_destroy(s->world, s->crowd[i]));
    assert_ok(shoal_destroy_many(s->world, s->crowd + CHUNK / 2, CHUNK + 30));
    note(s);
    free(numbered(s->world, CHUNK));
    shoal_system_add(s->world, &(shoal_system_desc){.name = "Replace",
                                                    .job = replace_some,
                                                    .query = SHOAL_QUERY(SHOAL_WITH(Health))});
    for (int frame = 0; frame < 3; frame++) {
        run_frames(s->world, 1);
        note(s);
    }
    assert_ok(shoal_remove_all(s->world, QUERY(SHOAL_WITH(shoal_destroyed)), Socket));
    assert_ok(shoal_destroy_all(s->world, QUERY(SHOAL_WITHOUT(Socket))));
    free(numbered(s->world, CROWD));
    note(s);
}

STORY(cascades_move_and_destroy_whole_trees, 0x4B02ABDFC3A1624BU, 0xD5B2F6997CF59BB3U,
      0xF870A37ABE9328ECU) {
    shoal_entity *crowd = s->crowd;
    for (size_t i = 1; i < CHUNK; i++)
        assert_ok(shoal_set_parent(s->world, crowd[i], crowd[(i - 1) / 3]));
    shoal_commands *commands = shoal_barrier_commands(s->world, NULL);
    for (size_t i = CHUNK; i < CROWD; i++)
        shoal_cmd_set_parent(commands, crowd[i], crowd[(i - 1) / 3]);
    note_frame(s);
    assert_ok(shoal_add(s->world, crowd[0], shoal_disabled));
    note(s);
    assert_ok(shoal_remove(s->world, crowd[1], shoal_disabled));
    assert_ok(shoal_add_many(s->world, crowd + 2000, 3000, Socket));
    assert_ok(shoal_destroy(s->world, crowd[7]));
    note(s);

    /* Some of these trees lie within others. */
    assert_ok(
        shoal_destroy_many(s->world, ((shoal_entity[]){crowd[40], crowd[13], crowd[122]}), 3));
    note(s);
    commands = shoal_barrier_commands(s->world, NULL);
    shoal_cmd_remove(commands, crowd[2], shoal_disabled);
    shoal_cmd_set_parent(commands, crowd[8], crowd[5]);
    shoal_cmd_add(commands, crowd[5], shoal_disabled);
    shoal_cmd_destroy(commands, crowd[31]);
    shoal_cmd_destroy(commands, crowd[3]);
    shoal_cmd_create_many(commands, 500);
    note_frame(s);
    assert_ok(shoal_add(s->world, crowd[5], shoal_prefab));
    assert_ok(shoal_instantiate_many(s->world, crowd[5], 2, NULL));
    free(numbered(s->world, CHUNK));
    note(s);
}

/* Each batch makes an entity, and clones the prefab to aim a part of it at that entity. */
static void spawn_for_batch(shoal_batch *batch) {
    const story *s = shoal_batch_data(batch);
    shoal_commands *commands = shoal_batch_commands(batch);
    shoal_entity made = shoal_cmd_create(commands);
    shoal_cmd_add_value(commands, made, Health, {(int32_t)shoal_batch_first(batch)});
    shoal_entity clone = shoal_cmd_instantiate(commands, s->prefab);
    shoal_cmd_add_value(commands, shoal_cmd_child(commands, clone, s->part), Target, {made, 3});
}

/* Spawns of two kinds in turn, since playback groups them by kind when it chooses handles. */
static shoal_entity spawn_in_turn(const story *s, shoal_commands *commands, shoal_entity aim) {
    shoal_entity made = aim;
    for (int32_t i = 0; i < 3000; i++) {
        made = i % 3 ? shoal_cmd_create(commands) : shoal_cmd_instantiate(commands, s->prefab);
        shoal_cmd_add_value(commands, made, Target, {aim, i});
    }
    return made;
}

static void do_nothing(shoal_batch *batch) {
    (void)batch;
}

static void record_between_jobs(story *s) {
    shoal_job_desc spawning = {.run = spawn_for_batch, .data = s};
    shoal_commands *commands = shoal_barrier_commands(s->world, NULL);
    shoal_entity last = spawn_in_turn(s, commands, s->crowd[0]);
    shoal_schedule_for(s->world, CROWD, &spawning);
    last = spawn_in_turn(s, commands, last);
    spawning.query = (shoal_query)SHOAL_QUERY(SHOAL_READ(Health));
    assert_ok(shoal_each(s->world, &spawning));
    last = spawn_in_turn(s, commands, last);
    assert_ok(shoal_each(s->world, &(shoal_job_desc){.run = do_nothing}));
    last = spawn_in_turn(s, commands, last);
    shoal_schedule(s->world, &spawning);
    shoal_cmd_destroy(commands, last);
    spawn_in_turn(s, shoal_barrier_commands(s->world, NULL), last);
}

static void update_between_jobs(shoal_world *world, shoal_system *system) {
    (void)world;
    record_between_jobs(shoal_system_user(system));
}

STORY(the_main_thread_and_jobs_share_a_buffer, 0x8E794EC761F57BC1U, 0x51AE97FE0D59282BU,
      0x792289F6E67BBF51U) {
    make_prefab(s);
    record_between_jobs(s);
    note_frame(s);
    shoal_system_add(s->world, &(shoal_system_desc){.name = "Record",
                                                    .update = update_between_jobs,
                                                    .barrier = SHOAL_BEGIN_SIMULATION,
                                                    .user = s});
    run_frames(s->world, 1);
    note_frame(s);
}

STORY(clones_take_their_staged_values, 0x383F4421DCF1965DU, 0xD0D98BD7AB265DBFU,
      0x968AF02B21AB93BCU) {
    make_prefab(s);
    shoal_entity live = shoal_instantiate(s->world, s->prefab);
    assert_ok(shoal_instantiate_many(s->world, s->prefab, CHUNK + 5, NULL));
    assert_ok(shoal_destroy_many(s->world, s->crowd + 100, 5000));
    note(s);

    shoal_commands *commands = shoal_barrier_commands(s->world, NULL);
    shoal_entity first = shoal_cmd_instantiate_many(commands, s->prefab, CHUNK + 50);
    Shield *shields = shoal_cmd_column(commands, Shield);
    for (int32_t i = 0; shields && i < CHUNK + 50; i++)
        shields[i].strength = i;
    for (int32_t i = 0; i < CHUNK; i++) {
        shoal_entity source = i % 2 ? s->prefab : live;
        shoal_entity clone = shoal_cmd_instantiate_at(commands, source, i % 5 ? SITE : OTHER_SITE);
        shoal_cmd_set(commands, clone, Health, {i});
        if (i % 1000 < 900)
            shoal_cmd_add_value(commands, clone, Target, {shoal_nth(first, (size_t)i), i});
    }
    note_frame(s);

    /* A live source is cloned as it is at that point of the playback. */
    commands = shoal_barrier_commands(s->world, NULL);
    for (int32_t i = 0; i < 300; i++) {
        shoal_cmd_set(commands, live, Health, {i});
        shoal_entity clone = shoal_cmd_instantiate(commands, live);
        shoal_cmd_add_value(commands, clone, Shield, {i});
        shoal_cmd_add_value(commands, shoal_cmd_instantiate(commands, clone), Team, {i % 3});
        shoal_cmd_instantiate(commands, s->crowd[CROWD - 1 - i]);
        shoal_cmd_destroy(commands, s->crowd[CROWD - 1 - i]);
    }
    note_frame(s);
}

static void hit_and_switch(shoal_batch *batch) {
    bool *on = shoal_write_enabled(batch, Shield);
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        shoal_entity entity = shoal_batch_entities(batch)[i];
        on[i] = shoal_random(batch) % 4;
        shoal_buffer hits = shoal_write_buffer(batch, i, Hit);
        for (int32_t k = 0; k < (int32_t)(i % 4); k++)
            shoal_buffer_append(&hits, Hit, {entity, k});
        if (i % 5 == 0)
            shoal_cmd_append(shoal_batch_commands(batch), entity, Hit, {entity, -1});
        if (i % 7 == 0)
            shoal_cmd_enable(shoal_batch_commands(batch), entity, Shield, i % 2);
    }
}

static void arm_everyone(shoal_world *world) {
    assert_ok(shoal_add_all(world, QUERY(SHOAL_WITH(Health)), Hit));
    assert_ok(shoal_add_all(world, QUERY(SHOAL_WITH(Health)), Shield));
    shoal_schedule(world,
                   &(shoal_job_desc){.run = hit_and_switch,
                                     .query = SHOAL_QUERY(SHOAL_WRITE(Hit), SHOAL_TOGGLE(Shield))});
}

STORY(buffers_and_switches_follow_their_rows, 0xC314D5A95CD06446U, 0x7D23D680E058B6D2U,
      0x3EDFA1BF790396BAU) {
    arm_everyone(s->world);
    note_frame(s);
    assert_ok(shoal_add_all(s->world, QUERY(SHOAL_WITH(Hit)), Marked));
    note(s);
    assert_ok(shoal_remove_all(s->world, QUERY(SHOAL_WITHOUT(Shield)), Marked));
    note(s);
    shoal_commands *commands = shoal_barrier_commands(s->world, NULL);
    for (size_t i = 0; i < CROWD; i += 3) {
        shoal_cmd_remove(commands, s->crowd[i], Hit);
        if (i % 2)
            shoal_cmd_add_value(commands, s->crowd[i], Hit, {s->crowd[0], 9});
    }
    note_frame(s);
}

STORY(a_merge_fills_free_slots_and_partial_chunks, 0xD6169A87F105698CU, 0x86E1B503271BE163U,
      0xFF2C3F8F4C3B92A7U) {
    story other = {.world = shoal_world_create(&(shoal_world_desc){.threads = 1})};
    other.crowd = numbered(other.world, CROWD);
    arm_everyone(other.world);
    run_frames(other.world, 1);
    make_prefab(&other);
    assert_ok(shoal_instantiate_many(other.world, other.prefab, 3000, NULL));
    assert_ok(shoal_add_many(other.world, other.crowd, CHUNK, Socket));
    assert_ok(shoal_destroy_many(other.world, other.crowd + CHUNK - 200, 400));
    free(numbered(other.world, CHUNK));

    assert_ok(shoal_destroy_many(s->world, s->crowd + 50, CHUNK));
    assert_ok(shoal_world_merge(s->world, other.world, &other.prefab, 1));
    note(s);
    assert_ok(shoal_instantiate_many(s->world, other.prefab, 10, NULL));
    note(s);
    free(other.crowd);
    assert_ok(shoal_world_destroy(other.world));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(calls_hand_whole_chunks_to_other_archetypes),
        CASE(commands_hand_whole_chunks_to_other_archetypes),
        CASE(respawns_take_the_slots_and_rows_of_the_destroyed),
        CASE(cascades_move_and_destroy_whole_trees),
        CASE(the_main_thread_and_jobs_share_a_buffer),
        CASE(clones_take_their_staged_values),
        CASE(buffers_and_switches_follow_their_rows),
        CASE(a_merge_fills_free_slots_and_partial_chunks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
