#include "support/support.h"
#include "viewer/input.h"

enum { PLACE_Q = 20, PLACE_W = 26, PLACE_1 = 30, PLACE_SPACE = 44, PLACE_COMMA = 54 };
enum { PLACE_PERIOD = 55, PLACE_UP = 82, CYRILLIC_TSE = 0x446, CYRILLIC_YU = 0x44E };

typedef struct listener {
    int clicks, presses, climbs;
    bool down;
} listener;

/* A world with a system in each kind of place, some added before the input's and some after. */
typedef struct stage {
    shoal_world *world;
    view_input input;
    listener listeners[5];
} stage;

/* Clicks are made at x = 1, 2, 3 and so on. */
static void listen_to_input(shoal_world *world, shoal_system *system) {
    listener *self = shoal_system_user(system);
    const shoal_input *input = shoal_get_singleton(world, shoal_input);
    if (input->clicked)
        assert_int_equal((int)input->pointer.x, ++self->clicks);
    self->presses += input->keys['w'] && !self->down;
    self->down = input->keys['w'];
    self->climbs += input->arrows[1] > 0;
}

static stage *open_stage(shoal_world *world) {
    const shoal_system_desc places[] = {
        {"Early", .group = SHOAL_INITIALIZATION},
        {"Between", .group = SHOAL_SIMULATION},
        {"FirstOfTick", .group = SHOAL_FIXED_STEP, .place = SHOAL_FIRST},
        {"LastOfTick", .group = SHOAL_FIXED_STEP, .place = SHOAL_LAST},
        {"Late", .group = SHOAL_PRESENTATION, .place = SHOAL_LAST},
    };
    stage *s = calloc(1, sizeof *s);
    s->world = world;
    for (size_t i = 0; i < 5; i++) {
        if (i == 3)
            assert_non_null(sh_input_add_tick_group(&s->input, world));
        shoal_system_desc desc = places[i];
        desc.update = listen_to_input;
        desc.user = &s->listeners[i];
        shoal_system_add(world, &desc);
    }
    return s;
}

/* Returns how many of the polls led to a frame. */
static int poll_times(stage *s, int polls, double seconds) {
    int frames = 0;
    for (int i = 0; i < polls; i++)
        if (sh_input_begin_frame(&s->input, s->world) != SHOAL_PAUSED) {
            assert_ok(shoal_world_update(s->world, seconds));
            frames++;
        }
    return frames;
}

static void click(stage *s) {
    s->input.ray.pointer.x = (float)s->input.click_count + 1;
    sh_input_button_down(&s->input, true);
    sh_input_button_up(&s->input, true);
    s->input.ray.pointer.x = -1;
}

static void tap(stage *s, uint32_t place, uint32_t symbol) {
    sh_input_key_down(&s->input, place, symbol, false);
    sh_input_key_up(&s->input, place);
}

static void expect_heard(const stage *s, int clicks, int presses) {
    for (size_t i = 0; i < 5; i++) {
        assert_int_equal(s->listeners[i].clicks, clicks);
        assert_int_equal(s->listeners[i].presses, presses);
    }
}

TEST(each_click_and_tap_reaches_one_frame_and_one_tick_at_any_frame_rate) {
    const double rates[] = {1000, 144, 60, 59, 25, 4};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        stage *s = open_stage(reopen(f, (shoal_world_desc){.threads = 2}));
        for (int burst = 1; burst <= 5; burst++) {
            for (int k = 0; k < burst; k++) {
                click(s);
                tap(s, PLACE_W, 'w');
            }
            poll_times(s, burst, 1 / rates[i]);
        }
        poll_times(s, 600, 1 / rates[i]);
        expect_heard(s, 15, 15);
        free(s);
    }
}

TEST(clicks_made_while_paused_wait_for_a_step_each) {
    stage *s = open_stage(world);
    tap(s, PLACE_SPACE, ' ');
    click(s);
    click(s);
    click(s);
    assert_int_equal(poll_times(s, 5, 1.0 / 60), 0);
    tap(s, PLACE_PERIOD, '.');
    tap(s, PLACE_PERIOD, '.');
    assert_int_equal(poll_times(s, 5, 1.0 / 60), 2);
    assert_int_equal(s->listeners[0].clicks, 2);
    tap(s, PLACE_SPACE, ' ');
    assert_int_equal(poll_times(s, 5, 1.0 / 60), 5);
    expect_heard(s, 3, 0);
    free(s);
}

TEST(only_the_latest_clicks_wait_when_there_are_too_many) {
    stage *s = open_stage(world);
    for (int i = 0; i < MOST_WAITING_CLICKS + 7; i++)
        click(s);
    for (size_t i = 0; i < 5; i++)
        s->listeners[i].clicks = 7;
    poll_times(s, MOST_WAITING_CLICKS + 9, 1.0 / 60);
    expect_heard(s, MOST_WAITING_CLICKS + 7, 0);
    free(s);
}

TEST(a_drag_or_a_lone_release_is_no_click) {
    stage *s = open_stage(world);
    sh_input_button_up(&s->input, true);
    sh_input_button_down(&s->input, true);
    assert_false(sh_input_drag(&s->input, DRAG_PIXELS - 1));
    assert_true(sh_input_drag(&s->input, 1));
    sh_input_button_down(&s->input, false);
    sh_input_button_up(&s->input, false);
    sh_input_button_up(&s->input, true);
    poll_times(s, 3, 1.0 / 60);
    expect_heard(s, 0, 0);
    free(s);
}

TEST(a_tapped_arrow_is_seen_once) {
    stage *s = open_stage(world);
    poll_times(s, 1, 0.001);
    tap(s, PLACE_UP, UINT32_MAX);
    poll_times(s, 50, 0.001);
    for (size_t i = 0; i < 5; i++)
        assert_int_equal(s->listeners[i].climbs, 1);
    free(s);
}

TEST(key_repeat_goes_on_stepping_but_flips_no_pause) {
    stage *s = open_stage(world);
    for (int i = 0; i < 4; i++) {
        sh_input_key_down(&s->input, PLACE_SPACE, ' ', i > 0);
        sh_input_text(&s->input, " ");
        assert_int_equal(poll_times(s, 1, 0.01), 0);
    }
    for (int i = 0; i < 4; i++) {
        sh_input_key_down(&s->input, PLACE_PERIOD, '.', i > 0);
        sh_input_text(&s->input, ".");
        assert_int_equal(poll_times(s, 3, 0.01), 1);
    }
    free(s);
}

/* `expected` is in the order of ASCII. */
static void expect_keys(stage *s, uint32_t place, uint32_t symbol, const char *text,
                        const char *expected) {
    sh_input_key_down(&s->input, place, symbol, false);
    sh_input_text(&s->input, text);
    assert_int_equal(s->input.paused, strchr(expected, '.') != NULL);
    s->input.paused = false;
    for (int held = 1; held >= 0; held--) {
        poll_times(s, 2, 0.01);
        char down[128] = "";
        for (int key = 1; key < 128; key++)
            if (shoal_get_singleton(s->world, shoal_input)->keys[key])
                down[strlen(down)] = (char)key;
        assert_string_equal(down, held ? expected : "");
        sh_input_key_up(&s->input, place);
    }
}

TEST(keys_mean_the_same_on_french_and_russian_layouts) {
    stage *s = open_stage(world);
    expect_keys(s, PLACE_Q, 'a', "A", "a");
    expect_keys(s, PLACE_1, '&', "&", "&1");
    expect_keys(s, PLACE_1 + 1, 0xE9, "\xC3\xA9", "2");
    expect_keys(s, PLACE_COMMA, ';', ";", ";");
    expect_keys(s, PLACE_COMMA, ';', ".", ".;");
    expect_keys(s, PLACE_W, CYRILLIC_TSE, "\xD1\x86", "w");
    expect_keys(s, PLACE_PERIOD, CYRILLIC_YU, "\xD1\x8E", ".");
    free(s);
}

TEST(a_viewer_that_never_pauses_passes_space_and_period_on) {
    stage *s = open_stage(world);
    s->input.never_pauses = true;
    tap(s, PLACE_SPACE, ' ');
    assert_int_equal(sh_input_pace(&s->input), SHOAL_RUN);
    tap(s, PLACE_PERIOD, '.');
    assert_int_equal(sh_input_pace(&s->input), SHOAL_RUN);
    shoal_input taken = sh_input_take_tick(&s->input);
    assert_true(taken.keys[' '] && taken.keys['.']);
    free(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(each_click_and_tap_reaches_one_frame_and_one_tick_at_any_frame_rate),
        CASE(clicks_made_while_paused_wait_for_a_step_each),
        CASE(only_the_latest_clicks_wait_when_there_are_too_many),
        CASE(a_drag_or_a_lone_release_is_no_click),
        CASE(a_tapped_arrow_is_seen_once),
        CASE(a_viewer_that_never_pauses_passes_space_and_period_on),
        CASE(key_repeat_goes_on_stepping_but_flips_no_pause),
        CASE(keys_mean_the_same_on_french_and_russian_layouts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
