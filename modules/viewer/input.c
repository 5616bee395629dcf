#include "viewer/input.h"

#include "shoal/shoal.h"

#include <string.h>

enum { ESCAPE = 27, PLACE_A = 4, PLACE_1 = 30, PLACE_0 = 39, PLACE_HOME = 74, PLACE_RIGHT = 79 };

/* Keys. */

/* What an American keyboard has in each place, from PLACE_A on. */
static const char american_keys[] = "abcdefghijklmnopqrstuvwxyz1234567890\r\033\b\t -=[]\\\\;'`,./";

/* A key means what is written on it. If that is not ASCII, as on a Russian keyboard, it means what
 * an American one has in its place. */
static uint8_t code_of(uint32_t place, uint32_t symbol) {
    if (symbol && symbol < 128)
        return (uint8_t)(symbol >= 'A' && symbol <= 'Z' ? symbol - 'A' + 'a' : symbol);
    if (place >= PLACE_A && place < PLACE_A + sizeof american_keys - 1)
        return (uint8_t)american_keys[place - PLACE_A];
    if (place >= PLACE_RIGHT && place <= PLACE_RIGHT + KEY_UP - KEY_RIGHT)
        return (uint8_t)(KEY_RIGHT + place - PLACE_RIGHT);
    return place == PLACE_HOME ? KEY_HOME : 0;
}

static void count_press(input_audience *audience, uint8_t code) {
    if (audience->presses[code] < UINT8_MAX)
        audience->presses[code]++;
}

static void press(view_input *input, uint8_t code) {
    input->closed |= code == ESCAPE;
    input->homing |= code == KEY_HOME;
    if (code == '.' && !input->never_pauses) {
        input->paused = true;
        input->steps++;
    }
    if (code == ' ' && !input->never_pauses) {
        input->paused = !input->paused;
        input->steps = 0;
    }
    /* The press that pauses is not kept for the systems, which would get two on resuming. */
    if (!code || (code == ' ' && input->paused))
        return;
    count_press(&input->frames, code);
    count_press(&input->ticks, code);
}

void sh_input_key_down(view_input *input, uint32_t place, uint32_t symbol, bool repeat) {
    if (place >= KEY_PLACES)
        return;
    uint8_t *held = input->held[place];
    input->typing_place = place;
    input->repeating = repeat;
    if (repeat) {
        /* Holding the step key goes on stepping, but no faster than frames are run. */
        if (input->paused && !input->steps && (held[0] == '.' || held[1] == '.'))
            input->steps = 1;
        return;
    }
    held[0] = code_of(place, symbol);
    press(input, held[0]);
    /* A French keyboard has its digits on Shift, and yet they are what those keys are called. */
    uint8_t digit = place >= PLACE_1 && place <= PLACE_0 ? code_of(place, 0) : 0;
    held[1] = digit == held[0] ? 0 : digit;
    press(input, held[1]);
}

void sh_input_key_up(view_input *input, uint32_t place) {
    if (place < KEY_PLACES)
        memset(input->held[place], 0, sizeof input->held[place]);
}

/* Some layouts need a modifier for a sign, as the French does for the period. */
void sh_input_text(view_input *input, const char *text) {
    uint8_t *held = input->held[input->typing_place];
    uint8_t code = text[0] && !text[1] ? code_of(0, (uint8_t)text[0]) : 0;
    if (!code || !held[0] || held[1] || code == held[0] || input->repeating)
        return;
    held[1] = code;
    press(input, code);
}

/* Buttons. */

void sh_input_button_down(view_input *input, bool left) {
    if (left || !input->may_click)
        input->dragged = 0;
    input->may_click |= left;
}

bool sh_input_drag(view_input *input, int pixels) {
    if (input->dragged < DRAG_PIXELS)
        input->dragged += pixels;
    return input->dragged >= DRAG_PIXELS;
}

void sh_input_button_up(view_input *input, bool left) {
    if (!left)
        return;
    if (input->may_click && input->dragged < DRAG_PIXELS)
        input->clicks[input->click_count++ % MOST_WAITING_CLICKS] = input->ray;
    input->may_click = false;
}

/* Telling the systems. */

/* Each press is shown as down for a turn at least, with a turn as up between two. */
static void show_keys(const view_input *input, input_audience *audience) {
    bool held[KEY_CODES] = {false};
    for (size_t place = 0; place < KEY_PLACES; place++) {
        held[input->held[place][0]] = true;
        held[input->held[place][1]] = true;
    }
    for (size_t code = 1; code < KEY_CODES; code++) {
        bool waits = audience->presses[code] > 0;
        audience->saw_down[code] = waits ? !audience->saw_down[code] : held[code];
        if (waits && audience->saw_down[code])
            audience->presses[code]--;
    }
}

static shoal_input take_turn(const view_input *input, input_audience *audience) {
    if (input->click_count - audience->clicks_heard > MOST_WAITING_CLICKS)
        audience->clicks_heard = input->click_count - MOST_WAITING_CLICKS;
    bool clicked = audience->clicks_heard < input->click_count;
    input_ray ray =
        clicked ? input->clicks[audience->clicks_heard++ % MOST_WAITING_CLICKS] : input->ray;
    show_keys(input, audience);
    const bool *down = audience->saw_down;
    shoal_input told = {.pointer = ray.pointer,
                        .eye = ray.eye,
                        .arrows = {(float)(down[KEY_RIGHT] - down[KEY_LEFT]),
                                   (float)(down[KEY_UP] - down[KEY_DOWN])},
                        .clicked = clicked};
    memcpy(told.keys, down, sizeof told.keys);
    return told;
}

shoal_pace sh_input_pace(view_input *input) {
    if (input->closed)
        return SHOAL_QUIT;
    if (input->paused && !input->steps)
        return SHOAL_PAUSED;
    if (!input->paused)
        return SHOAL_RUN;
    input->steps--;
    return SHOAL_STEP;
}

shoal_pace sh_input_begin_frame(view_input *input, shoal_world *world) {
    shoal_pace pace = sh_input_pace(input);
    if (pace == SHOAL_RUN || pace == SHOAL_STEP) {
        input->frame = take_turn(input, &input->frames);
        shoal_set_singleton(world, shoal_input, input->frame);
    }
    return pace;
}

shoal_input sh_input_take_tick(view_input *input) {
    return take_turn(input, &input->ticks);
}

/* Without a click, the pointer is the same for every audience. */
static bool tell_the_same(const shoal_input *a, const shoal_input *b) {
    return !a->clicked && !b->clicked && a->arrows[0] == b->arrows[0] &&
           a->arrows[1] == b->arrows[1] && memcmp(a->keys, b->keys, sizeof a->keys) == 0;
}

/* The singleton holds the tick's input from here to the tick's last barrier, which is the one
 * place that comes after all of its systems, however late they were added. */
static void begin_tick(shoal_world *world, shoal_system *system) {
    view_input *input = shoal_system_user(system);
    shoal_input tick = sh_input_take_tick(input);
    const shoal_input *current =
        tell_the_same(&tick, &input->frame) ? NULL : shoal_get_singleton(world, shoal_input);
    if (!current)
        return;
    shoal_input frame = *current;
    shoal_entity entity = shoal_singleton(world, shoal_input);
    shoal_cmd_set(shoal_barrier_commands(world, SHOAL_END_FIXED_STEP), entity, shoal_input, frame);
    shoal_set(world, entity, shoal_input, tick);
}

shoal_system *sh_input_add_tick_group(view_input *input, shoal_world *world) {
    shoal_system *group = shoal_system_ensure(world, &(shoal_system_desc){.name = SHOAL_TICK_INPUT,
                                                                          .kind = SHOAL_GROUP,
                                                                          .group = SHOAL_FIXED_STEP,
                                                                          .place = SHOAL_OPENING});
    if (!group || shoal_system_add(world, &(shoal_system_desc){.name = "ViewerTick",
                                                               .group = SHOAL_TICK_INPUT,
                                                               .update = begin_tick,
                                                               .user = input}))
        return group;
    shoal_system_remove(group);
    return NULL;
}
