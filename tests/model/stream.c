#include "model/stream.h"

#include <stdio.h>

/* What sets a guest off. */
typedef enum trigger { NO_TRIGGER, ADDING, REMOVING, ENABLING, DISABLING } trigger;

static const struct {
    size_t callback; /* Its offset in shoal_system_desc. */
    trigger trigger;
    bool needs_to_run; /* In an earlier frame. */
    bool in_frame;
} MOMENTS[MOMENT_COUNT] = {
    [ON_CREATE] = {offsetof(shoal_system_desc, create), ADDING, false, false},
    [ON_DESTROY] = {offsetof(shoal_system_desc, destroy), REMOVING, false, false},
    [ON_STOP_WHEN_REMOVED] = {offsetof(shoal_system_desc, stop), REMOVING, true, false},
    [ON_START] = {offsetof(shoal_system_desc, start), ENABLING, false, true},
    [ON_UPDATE] = {offsetof(shoal_system_desc, update), ENABLING, false, true},
    [ON_STOP_WHEN_SKIPPED] = {offsetof(shoal_system_desc, stop), DISABLING, true, true},
};

/* Choosing. */

static void choose_passage(pair *p, passage *next, author by, uint32_t most_steps) {
    *next = (passage){.pair = p, .batch_count = 1, .starts = {p->step_count}};
    next->recorder = !by.late && roll(p->dice, 3) ? roll(p->dice, RECORDER_COUNT) : HELD_WRITER;
    next->distraction = roll(p->dice, 2) ? roll(p->dice, DISTRACTION_COUNT) : NO_DISTRACTION;
    if (by.requester && (next->distraction == IDLE_SYSTEM || next->distraction == TRIM))
        next->distraction = NO_DISTRACTION;
    if (next->recorder == JOB)
        next->batch_count += roll(p->dice, MOST_BATCHES);
    for (uint32_t batch = 0; batch < next->batch_count; batch++) {
        by.writer = next->recorder == JOB || next->recorder == EACH ? p->step_count + 1 : 0;
        /* A guest records something, so that what the caller asks for next is another buffer. */
        uint32_t count = roll(p->dice, most_steps) + (by.requester != 0);
        for (; count && p->step_count < MOST_STEPS; count--)
            choose_command(p, by);
        next->starts[batch + 1] = p->step_count;
    }
}

static moment choose_moment_after(pair *p, moment before) {
    if (before != OUTSIDE && !MOMENTS[before].in_frame && roll(p->dice, 2))
        return OUTSIDE;
    moment least = MOMENTS[before].in_frame ? ON_START : ON_CREATE;
    return least + roll(p->dice, MOMENT_COUNT - least);
}

void choose_stream(stream *s, pair *p) {
    *s =
        (stream){.pair = p, .buffer_count = roll(p->dice, 2) ? 1 + roll(p->dice, MOST_BUFFERS) : 1};
    p->step_count = 0;
    /* In a short stream, a change is not hidden behind those of its neighbours. */
    uint32_t most_steps = roll(p->dice, 4) ? 20 : 3;
    for (uint32_t i = 0; i < s->buffer_count; i++) {
        recording *r = &s->buffers[i];
        r->moment = i ? choose_moment_after(p, r[-1].moment) : OUTSIDE;
        r->passage_count = 1 + roll(p->dice, i ? 3 : MOST_PASSAGES);
        r->late_count = i ? 0 : roll(p->dice, r->passage_count < 3 ? r->passage_count : 3);
        for (uint32_t k = 0; k < r->passage_count; k++) {
            author by = {.requester = r->moment == OUTSIDE ? 0 : i,
                         .in_frame = MOMENTS[r->moment].in_frame,
                         .late = k >= r->passage_count - r->late_count};
            choose_passage(p, &r->passages[k], by, most_steps);
        }
    }
}

void plain_stream(stream *s, pair *p) {
    *s = (stream){.pair = p, .buffer_count = 1};
    s->buffers[0].passage_count = 1;
    s->buffers[0].passages[0] =
        (passage){.pair = p, .batch_count = 1, .starts = {0, p->step_count}};
}

/* Passages. */

static void record_batch(const passage *now, size_t batch, shoal_commands *commands) {
    for (uint32_t i = now->starts[batch]; i < now->starts[batch + 1]; i++)
        record_step(now->pair, &now->pair->steps[i], commands);
}

static void record_in_job(shoal_batch *batch) {
    record_batch(shoal_batch_data(batch), shoal_batch_first(batch), shoal_batch_commands(batch));
}

static void record_in_each(shoal_batch *batch) {
    passage *now = shoal_batch_data(batch);
    if (!now->recorded)
        record_batch(now, 0, shoal_batch_commands(batch));
    now->recorded = true;
}

static void do_nothing(shoal_batch *batch) {
    (void)batch;
}

static void schedule_nothing(shoal_world *world, shoal_system *system) {
    (void)system;
    shoal_schedule_task(world, &(shoal_job_desc){.run = do_nothing});
}

static void distract(shoal_world *world, distraction what) {
    switch (what) {
    case IDLE_EACH:
        shoal_each(world, &(shoal_job_desc){.run = do_nothing});
        break;
    case IDLE_JOB:
        shoal_schedule(
            world, &(shoal_job_desc){.run = do_nothing, .query = SHOAL_QUERY(SHOAL_READ(Health))});
        break;
    case WAIT:
        shoal_wait_all(world);
        break;
    case IDLE_SYSTEM:
        shoal_system_remove(shoal_system_add(world, &(shoal_system_desc){
                                                        .name = "Idle",
                                                        .create = schedule_nothing,
                                                        .destroy = schedule_nothing,
                                                    }));
        break;
    case TRIM:
        shoal_world_trim(world);
        break;
    default:
        break;
    }
}

static void record_passage(shoal_world *world, passage *now, shoal_commands *held) {
    distract(world, now->distraction);
    switch (now->recorder) {
    case JOB:
        shoal_schedule_for(world, now->batch_count,
                           &(shoal_job_desc){.run = record_in_job, .data = now, .batch_size = 1});
        break;
    case EACH:
        now->recorded = false;
        shoal_each(world, &(shoal_job_desc){.run = record_in_each, .data = now});
        if (!now->recorded) /* The world has no rows to visit. */
            record_batch(now, 0, held);
        break;
    case FRESH_WRITER:
        record_batch(now, 0, shoal_barrier_commands(world, NULL));
        break;
    default:
        record_batch(now, 0, held);
    }
}

static bool needs_main_writer(const recording *r) {
    for (uint32_t i = 0; i < r->passage_count; i++)
        if (r->passages[i].recorder != JOB)
            return true;
    return false;
}

/* Records all but the late passages. Returns the main thread's writer, if any of them needs it. */
static shoal_commands *record_buffer(shoal_world *world, recording *r) {
    shoal_commands *held = needs_main_writer(r) ? shoal_barrier_commands(world, NULL) : NULL;
    for (uint32_t i = 0; i < r->passage_count - r->late_count; i++)
        record_passage(world, &r->passages[i], held);
    return held;
}

/* Guests. */

static void record_as_guest(shoal_world *world, shoal_system *system) {
    record_buffer(world, shoal_system_user(system));
}

static void add_guest(stream *s, recording *r) {
    char name[32];
    snprintf(name, sizeof name, "Guest %d", (int)(r - s->buffers));
    shoal_system_desc desc = {.name = name, .user = r};
    *(shoal_system_fn *)(void *)((char *)&desc + MOMENTS[r->moment].callback) = record_as_guest;
    r->guest = shoal_system_add(s->pair->world, &desc);
}

bool invite_guests(stream *s) {
    bool needs_frame = false;
    for (recording *r = s->buffers + 1; r < s->buffers + s->buffer_count; r++) {
        if (r->moment == OUTSIDE || MOMENTS[r->moment].trigger == ADDING)
            continue;
        add_guest(s, r);
        shoal_system_enable(r->guest, MOMENTS[r->moment].needs_to_run);
        needs_frame |= MOMENTS[r->moment].needs_to_run;
    }
    return needs_frame;
}

static void set_off(stream *s, recording *r) {
    trigger how = MOMENTS[r->moment].trigger;
    if (how == ADDING) {
        add_guest(s, r);
    } else if (how == REMOVING) {
        shoal_system_remove(r->guest);
        r->guest = NULL;
    } else {
        shoal_system_enable(r->guest, how == ENABLING);
    }
}

void record_stream(stream *s) {
    shoal_world *world = s->pair->world;
    recording *first = s->buffers;
    shoal_commands *held = record_buffer(world, first);
    for (recording *r = first + 1; r < first + s->buffer_count; r++)
        if (r->moment == OUTSIDE)
            record_buffer(world, r);
        else
            set_off(s, r);
    for (uint32_t i = first->passage_count - first->late_count; i < first->passage_count; i++)
        record_passage(world, &first->passages[i], held);
}

void dismiss_guests(stream *s) {
    for (recording *r = s->buffers + 1; r < s->buffers + s->buffer_count; r++)
        if (r->guest)
            shoal_system_remove(r->guest);
}
