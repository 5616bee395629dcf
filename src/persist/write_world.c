#include "persist/following.h"

#include "snapshot/command_image.h"
#include "snapshot/store_image.h"

static void write_clock(sh_image_output *out, const shoal_world *world) {
    const sh_clock *clock = &world->clock;
    sh_put_f64(out, clock->time.now);
    sh_put_f64(out, clock->time.delta);
    sh_put_f64(out, clock->backlog);
    sh_put_f64(out, clock->fixed_step);
    sh_put_f64(out, clock->max_catch_up);
    uint64_t counters[] = {clock->time.frame, clock->time.tick,    clock->seed,
                           clock->request,    clock->outside_jobs, world->command_env.next_serial};
    sh_put_bytes(out, counters, sizeof counters);
}

static void write_system(sh_image_output *out, const shoal_system *system) {
    sh_system_progress progress = system->progress;
    sh_put_text(out, system->name);
    sh_put_u32(out, (progress.enabled ? SH_SYSTEM_ENABLED : 0U) |
                        (progress.running ? SH_SYSTEM_RUNNING : 0U));
    sh_put_u64(out, progress.runs);
    sh_put_u64(out, progress.last_version);
    const sh_type *state = system->state_type;
    if (state && out->for_storage && !sh_is_saved(state))
        state = NULL;
    sh_put_type(out, state);
    if (state)
        sh_put_values(out, state, system->state, 1);

    sh_write_resolutions(out, &system->queue);
    uint32_t waiting = 0;
    sh_for (shoal_command_buffer *const, buffer, system->queue.buffers)
        waiting += !sh_command_buffer_is_empty(*buffer);
    sh_put_u32(out, waiting);
    sh_for (shoal_command_buffer *const, buffer, system->queue.buffers)
        if (!sh_command_buffer_is_empty(*buffer)) {
            sh_put_text(out, (*buffer)->owner);
            sh_put_u64(out, (*buffer)->request);
            sh_write_command_buffer(out, *buffer);
        }
}

/* A blank one is left out, so that it is restored like one that never was, and so that a save does
 * not name every system that its game has ever had. */
static bool is_written_system(const shoal_system *system) {
    return !system->local && !sh_system_is_blank(system);
}

static void write_systems(sh_image_output *out, const shoal_world *world) {
    uint32_t count = 0;
    sh_for (shoal_system *, system, world->systems.records)
        count += is_written_system(*system);
    sh_put_u32(out, count);
    sh_for (shoal_system *, system, world->systems.records)
        if (is_written_system(*system))
            write_system(out, *system);
}

size_t sh_begin_section(sh_image_output *out, uint32_t tag) {
    sh_put_u32(out, tag);
    sh_put_u64(out, 0);
    return out->bytes->count;
}

void sh_end_section(const sh_image_output *out, size_t start) {
    if (!out->failed)
        sh_store64(out->bytes->items + start - sizeof(uint64_t), out->bytes->count - start);
}

bool sh_has_section(const sh_image_output *out, const shoal_world *world, uint32_t tag) {
    switch (tag) {
    case SH_SECTION_SETS:
        return sh_count_sets(out, &world->store);
    case SH_SECTION_EVENTS:
        return sh_count_channels(out, world);
    case SH_SECTION_REACTIONS:
        return sh_count_reactions(world);
    case SH_SECTION_TICK_ZERO:
        return world->clock.tick_zero != 0;
    default:
        return true;
    }
}

void sh_write_section(sh_image_output *out, shoal_world *world, uint32_t tag) {
    if (tag == SH_SECTION_CLOCK)
        write_clock(out, world);
    else if (tag == SH_SECTION_SETS)
        sh_write_sets(out, &world->store);
    else if (tag == SH_SECTION_STORE)
        sh_write_store(out, &world->store);
    else if (tag == SH_SECTION_SYSTEMS)
        write_systems(out, world);
    else if (tag == SH_SECTION_EVENTS)
        sh_write_events(out, world);
    else if (tag == SH_SECTION_REACTIONS)
        sh_write_reactions(out, world);
    else
        sh_put_f64(out, world->clock.tick_zero);
}

void sh_write_world(sh_image_output *out, shoal_world *world) {
    sh_reserve_image(out, &world->store);
    sh_put_u32(out, SH_IMAGE_VERSION);
    for (uint32_t tag = SH_SECTION_CLOCK; tag < SH_SECTION_COUNT; tag++) {
        if (!sh_has_section(out, world, tag))
            continue;
        size_t start = sh_begin_section(out, tag);
        sh_write_section(out, world, tag);
        sh_end_section(out, start);
    }
    sh_put_u32(out, SH_SECTION_END);
}
