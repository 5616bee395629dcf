#include "command/command_buffer.h"

enum { FEW_ROSTERS = 64, WRITERS_AHEAD = 4 };

void sh_command_env_review(sh_command_env *env, sh_review *review) {
    if (sh_review_releases(review, sh_held_bytes(env->writers), env->writers_needed_at))
        sh_array_free(review->heap, env->writers);
    if (review->trims)
        sh_map_free(review->heap, &env->blueprints_by_source);
}

shoal_command_buffer *sh_command_buffer_create(sh_command_env *env, shoal_world *world) {
    shoal_command_buffer *buffer = sh_allocate(env->store->heap, sizeof *buffer);
    if (buffer)
        *buffer = (shoal_command_buffer){
            .env = env, .world = world, .main = {.heap = env->store->heap, .buffer = buffer}};
    return buffer;
}

static void clear_roster(const sh_roster *roster) {
    for (size_t i = 0; roster->used && i < roster->count; i++)
        if (roster->writers.items[i] && roster->writers.items[i]->open)
            sh_writer_reset(roster->writers.items[i]);
}

void sh_command_buffer_clear(shoal_command_buffer *buffer) {
    for (size_t i = 0; i < buffer->roster_count; i++)
        clear_roster(buffer->rosters.items[i]);
    if (buffer->main.open)
        sh_writer_reset(&buffer->main);
    buffer->roster_count = buffer->producers.count = buffer->weed_above = 0;
    buffer->recorded = buffer->lost_writer = buffer->has_local_commands = 0;
    buffer->keys = NULL;
    buffer->main.earlier = NULL;
    buffer->playing = buffer->held = false;
}

static void destroy_writer(sh_heap *heap, shoal_commands **slot) {
    if (!*slot)
        return;
    sh_writer_free(*slot);
    sh_release(heap, *slot, sizeof **slot);
    *slot = NULL;
}

/* `in_use` is how many of its writers may hold commands. */
static void review_roster(sh_roster *roster, size_t in_use, sh_review *review) {
    size_t spare = (roster->writers.capacity - in_use) * sizeof(shoal_commands *) + sizeof *roster;
    if (sh_review_releases(review, spare, roster->needed_at)) {
        while (roster->writers.count > in_use)
            destroy_writer(review->heap, &roster->writers.items[--roster->writers.count]);
        sh_array_fit(review->heap, roster->writers);
    }
    sh_for (shoal_commands *, writer, roster->writers)
        if (*writer && sh_writer_review(*writer, review))
            destroy_writer(review->heap, writer);
}

void sh_command_buffer_review(shoal_command_buffer *buffer, sh_review *review) {
    for (size_t i = 0; i < buffer->rosters.count; i++) {
        sh_roster *roster = buffer->rosters.items[i];
        if (roster != buffer->keys) /* The user's threads may be recording under those. */
            review_roster(roster, i < buffer->roster_count ? roster->count : 0, review);
    }
    while (buffer->rosters.count > buffer->roster_count &&
           !sh_last(buffer->rosters)->writers.capacity &&
           (review->trims || buffer->rosters.count > FEW_ROSTERS))
        sh_release(review->heap, buffer->rosters.items[--buffer->rosters.count], sizeof(sh_roster));
    if (review->trims) {
        sh_array_fit(review->heap, buffer->rosters);
        sh_array_fit(review->heap, buffer->producers);
    }
    sh_array_slim(review->heap, buffer->rosters);
    if (sh_writer_review(&buffer->main, review))
        sh_writer_free(&buffer->main);
}

void sh_command_buffer_relieve(shoal_command_buffer *buffer) {
    bool jobs_run = !sh_scheduler_is_idle(buffer->env->store->scheduler);
    for (size_t i = jobs_run ? buffer->roster_count : 0; i < buffer->rosters.count; i++)
        if (buffer->rosters.items[i] != buffer->keys)
            sh_for (shoal_commands *, writer, buffer->rosters.items[i]->writers)
                if (*writer && !(*writer)->open)
                    sh_writer_free(*writer);
    if (!buffer->main.open && !buffer->main.earlier)
        sh_writer_free(&buffer->main);
}

bool sh_command_buffer_reserve_producer(shoal_command_buffer *buffer) {
    const sh_store *store = buffer->env->store;
    if (buffer->producers.count < buffer->producers.capacity)
        return true;
    size_t kept = 0;
    sh_for (const uint64_t, job, buffer->producers)
        if (!sh_job_is_forgotten(store->scheduler, *job))
            buffer->producers.items[kept++] = *job;
    buffer->producers.count = kept;
    return sh_reserve(store->heap, buffer->producers, 2 * kept + 1);
}

void sh_command_buffer_destroy(shoal_command_buffer *buffer) {
    sh_command_buffer_clear(buffer);
    sh_command_buffer_review(buffer, &(sh_review){buffer->env->store->heap, true, 0});
    sh_release(buffer->env->store->heap, buffer, sizeof *buffer);
}

static bool holds(const shoal_commands *writer, bool local) {
    return writer && (local ? writer->local.commands.count > 0 : !sh_writer_is_empty(writer));
}

static bool holds_commands(const sh_roster *roster) {
    for (size_t i = 0; roster->used && i < roster->count; i++)
        if (holds(roster->writers.items[i], false) || holds(roster->writers.items[i], true))
            return true;
    return false;
}

/* Makes spares of the rosters whose jobs have recorded nothing. A host may run any number of jobs
 * without a frame, and then no barrier would ever empty the buffer. */
static void weed_rosters(shoal_command_buffer *buffer) {
    sh_roster **rosters = buffer->rosters.items;
    size_t kept = 0;
    for (size_t i = 0; i < buffer->roster_count; i++) {
        sh_roster *roster = rosters[i];
        if (sh_job_is_forgotten(buffer->env->store->scheduler, roster->job) &&
            !holds_commands(roster)) {
            clear_roster(roster);
            continue;
        }
        rosters[i] = rosters[kept];
        rosters[kept++] = roster;
    }
    buffer->roster_count = kept;
    buffer->weed_above = 2 * kept;
}

static sh_roster *append_roster(shoal_command_buffer *buffer, sh_roster wanted) {
    sh_heap *heap = buffer->env->store->heap;
    if (buffer->roster_count == buffer->rosters.count &&
        buffer->roster_count > buffer->weed_above + FEW_ROSTERS)
        weed_rosters(buffer);
    if (buffer->roster_count == buffer->rosters.count) {
        sh_roster *fresh = sh_allocate_zeroed(heap, sizeof *fresh);
        if (!fresh || !sh_push(heap, buffer->rosters, fresh)) {
            sh_release(heap, fresh, sizeof *fresh);
            return NULL;
        }
    }
    sh_roster *roster = buffer->rosters.items[buffer->roster_count];
    if (!sh_reserve(heap, roster->writers, wanted.count))
        return NULL;
    while (roster->writers.count < wanted.count)
        roster->writers.items[roster->writers.count++] = NULL;
    wanted.buffer = buffer;
    wanted.writers = roster->writers;
    wanted.needed_at = roster->needed_at;
    sh_note_use(heap, &wanted.needed_at, wanted.count + 1, wanted.writers.capacity);
    *roster = wanted;
    buffer->roster_count++;
    return roster;
}

static void open_writer(shoal_commands *writer, uint64_t serial, const char *system,
                        sh_tally *tally) {
    writer->open = true;
    writer->base = sh_placeholder_base(serial);
    writer->system = system;
    writer->tally = tally;
}

static shoal_commands *writer_in(sh_roster *roster, size_t index) {
    sh_heap *heap = roster->buffer->env->store->heap;
    shoal_commands **slot = &roster->writers.items[index];
    if (!*slot && (*slot = sh_allocate(heap, sizeof **slot)))
        **slot = (shoal_commands){.heap = heap, .buffer = roster->buffer};
    if (*slot && !(*slot)->open) {
        open_writer(*slot, roster->first_serial + index, roster->system, roster->tally);
        if (!sh_atomic_load(&roster->used))
            sh_atomic_store(&roster->used, true);
    }
    return *slot;
}

shoal_commands *sh_roster_writer(sh_roster *roster, size_t index) {
    shoal_commands *writer = writer_in(roster, index);
    if (!writer) {
        sh_atomic_store(&roster->buffer->lost_writer, true);
        sh_atomic_store(&roster->buffer->env->failures, true);
    }
    return writer;
}

/* Whoever holds the main writer can go on using it, behind the roster that is being opened. */
static bool seal_main_writer(shoal_command_buffer *buffer) {
    sh_roster *roster = append_roster(buffer, (sh_roster){.count = 1});
    shoal_commands *sealed = roster ? writer_in(roster, 0) : NULL;
    if (!sealed)
        return false;
    shoal_commands spare = *sealed;
    *sealed = buffer->main;
    buffer->main = spare;
    buffer->main.earlier = sealed;
    open_writer(&buffer->main, sh_reserve_serials(buffer->env, 1, buffer->local), sealed->system,
                sealed->tally);
    return true;
}

/* Local commands keep their place too, but leave the main writer as it is for the others. */
static bool seal_local_commands(shoal_command_buffer *buffer) {
    sh_roster *roster = append_roster(
        buffer,
        (sh_roster){.count = 1, .system = buffer->main.system, .tally = buffer->main.tally});
    shoal_commands *sealed = roster ? writer_in(roster, 0) : NULL;
    if (!sealed)
        return false;
    sh_local_list spare = sealed->local;
    sealed->local = buffer->main.local;
    buffer->main.local = spare;
    return true;
}

sh_roster *sh_open_roster(shoal_command_buffer *buffer, sh_roster wanted) {
    /* A writer that has failed stays where its holder can see that; the buffer will not play. */
    if (!sh_writer_is_empty(&buffer->main) && !buffer->main.failure && !seal_main_writer(buffer))
        return NULL;
    if (holds(&buffer->main, true) && !seal_local_commands(buffer))
        return NULL;
    return append_roster(buffer, wanted);
}

shoal_commands *sh_main_writer(shoal_command_buffer *buffer, const char *system, sh_tally *tally) {
    buffer->held = true;
    if (!buffer->main.open || (!buffer->main.base && system))
        open_writer(&buffer->main, sh_reserve_serials(buffer->env, 1, buffer->local), system,
                    tally);
    /* Cohorts start afresh, as they do after a restore, which cannot know the callers' sites. */
    sh_map_clear(&buffer->main.cohorts_by_key);
    buffer->main.open_spawn = shoal_no_entity();
    return &buffer->main;
}

static void prefetch_writer(const shoal_commands *writer) {
    for (size_t at = 0; writer && at < sizeof *writer; at += SH_CACHE_LINE)
        SH_PREFETCH((const char *)writer + at);
}

shoal_commands *sh_find_next_writer(shoal_command_buffer *buffer, sh_writer_walk *walk) {
    for (; walk->roster < buffer->roster_count; walk->roster++, walk->index = 0) {
        const sh_roster *roster = buffer->rosters.items[walk->roster];
        while (roster->used && walk->index < roster->count) {
            if (walk->index + WRITERS_AHEAD < roster->count)
                prefetch_writer(roster->writers.items[walk->index + WRITERS_AHEAD]);
            shoal_commands *writer = roster->writers.items[walk->index++];
            if (holds(writer, walk->local))
                return writer;
        }
    }
    return walk->index++ == 0 && holds(&buffer->main, walk->local) ? &buffer->main : NULL;
}

bool sh_command_buffer_is_empty(shoal_command_buffer *buffer) {
    return !buffer->lost_writer && !sh_next_writer(buffer, &(sh_writer_walk){0});
}
