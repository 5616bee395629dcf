#include "command/buffer.h"

enum { FEW_SECTIONS = 64 };

void sh_desk_review(sh_desk *desk, sh_review *review) {
    if (sh_review_releases(review, sh_held_bytes(desk->writers), desk->writers_needed_at))
        sh_array_free(review->heap, desk->writers);
    if (review->trims)
        sh_map_free(review->heap, &desk->blueprints_by_source);
}

shoal_command_buffer *sh_buffer_create(sh_desk *desk, shoal_world *world) {
    shoal_command_buffer *buffer = sh_allocate(desk->store->heap, sizeof *buffer);
    if (buffer)
        *buffer = (shoal_command_buffer){
            .desk = desk, .world = world, .main = {.heap = desk->store->heap, .buffer = buffer}};
    return buffer;
}

static void clear_section(const sh_section *section) {
    for (size_t i = 0; section->used && i < section->count; i++)
        if (section->writers.items[i] && section->writers.items[i]->open)
            sh_writer_reset(section->writers.items[i]);
}

void sh_buffer_clear(shoal_command_buffer *buffer) {
    for (size_t i = 0; i < buffer->section_count; i++)
        clear_section(buffer->sections.items[i]);
    if (buffer->main.open)
        sh_writer_reset(&buffer->main);
    buffer->section_count = buffer->producers.count = buffer->weed_above = 0;
    buffer->recorded = buffer->lost_writer = 0;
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
static void review_section(sh_section *section, size_t in_use, sh_review *review) {
    size_t spare =
        (section->writers.capacity - in_use) * sizeof(shoal_commands *) + sizeof *section;
    if (sh_review_releases(review, spare, section->needed_at)) {
        while (section->writers.count > in_use)
            destroy_writer(review->heap, &section->writers.items[--section->writers.count]);
        sh_array_fit(review->heap, section->writers);
    }
    sh_for (shoal_commands *, writer, section->writers)
        if (*writer && sh_writer_review(*writer, review))
            destroy_writer(review->heap, writer);
}

void sh_buffer_review(shoal_command_buffer *buffer, sh_review *review) {
    for (size_t i = 0; i < buffer->sections.count; i++) {
        sh_section *section = buffer->sections.items[i];
        if (section != buffer->keys) /* The user's threads may be recording under those. */
            review_section(section, i < buffer->section_count ? section->count : 0, review);
    }
    while (buffer->sections.count > buffer->section_count &&
           !sh_last(buffer->sections)->writers.capacity &&
           (review->trims || buffer->sections.count > FEW_SECTIONS))
        sh_release(review->heap, buffer->sections.items[--buffer->sections.count],
                   sizeof(sh_section));
    if (review->trims) {
        sh_array_fit(review->heap, buffer->sections);
        sh_array_fit(review->heap, buffer->producers);
    }
    sh_array_slim(review->heap, buffer->sections);
    if (sh_writer_review(&buffer->main, review))
        sh_writer_free(&buffer->main);
}

void sh_buffer_relieve(shoal_command_buffer *buffer) {
    bool jobs_run = !sh_scheduler_is_idle(buffer->desk->store->scheduler);
    for (size_t i = jobs_run ? buffer->section_count : 0; i < buffer->sections.count; i++)
        if (buffer->sections.items[i] != buffer->keys)
            sh_for (shoal_commands *, writer, buffer->sections.items[i]->writers)
                if (*writer && !(*writer)->open)
                    sh_writer_free(*writer);
    if (!buffer->main.open && !buffer->main.earlier)
        sh_writer_free(&buffer->main);
}

bool sh_buffer_reserve_producer(shoal_command_buffer *buffer) {
    const sh_store *store = buffer->desk->store;
    if (buffer->producers.count < buffer->producers.capacity)
        return true;
    size_t kept = 0;
    sh_for (const uint64_t, job, buffer->producers)
        if (!sh_job_is_forgotten(store->scheduler, *job))
            buffer->producers.items[kept++] = *job;
    buffer->producers.count = kept;
    return sh_reserve(store->heap, buffer->producers, 2 * kept + 1);
}

void sh_buffer_destroy(shoal_command_buffer *buffer) {
    sh_buffer_clear(buffer);
    sh_buffer_review(buffer, &(sh_review){buffer->desk->store->heap, true, 0});
    sh_release(buffer->desk->store->heap, buffer, sizeof *buffer);
}

static bool holds_commands(const sh_section *section) {
    for (size_t i = 0; section->used && i < section->count; i++)
        if (section->writers.items[i] && !sh_writer_is_empty(section->writers.items[i]))
            return true;
    return false;
}

/* Makes spares of the sections whose jobs have recorded nothing. A host may run any number of jobs
 * without a frame, and then no barrier would ever empty the buffer. */
static void weed_sections(shoal_command_buffer *buffer) {
    sh_section **sections = buffer->sections.items;
    size_t kept = 0;
    for (size_t i = 0; i < buffer->section_count; i++) {
        sh_section *section = sections[i];
        if (sh_job_is_forgotten(buffer->desk->store->scheduler, section->job) &&
            !holds_commands(section)) {
            clear_section(section);
            continue;
        }
        sections[i] = sections[kept];
        sections[kept++] = section;
    }
    buffer->section_count = kept;
    buffer->weed_above = 2 * kept;
}

static sh_section *append_section(shoal_command_buffer *buffer, sh_section wanted) {
    sh_heap *heap = buffer->desk->store->heap;
    if (buffer->section_count == buffer->sections.count &&
        buffer->section_count > buffer->weed_above + FEW_SECTIONS)
        weed_sections(buffer);
    if (buffer->section_count == buffer->sections.count) {
        sh_section *fresh = sh_allocate_zeroed(heap, sizeof *fresh);
        if (!fresh || !sh_push(heap, buffer->sections, fresh)) {
            sh_release(heap, fresh, sizeof *fresh);
            return NULL;
        }
    }
    sh_section *section = buffer->sections.items[buffer->section_count];
    if (!sh_reserve(heap, section->writers, wanted.count))
        return NULL;
    while (section->writers.count < wanted.count)
        section->writers.items[section->writers.count++] = NULL;
    wanted.buffer = buffer;
    wanted.writers = section->writers;
    wanted.needed_at = section->needed_at;
    sh_note_use(heap, &wanted.needed_at, wanted.count + 1, wanted.writers.capacity);
    *section = wanted;
    buffer->section_count++;
    return section;
}

static void open_writer(shoal_commands *writer, uint64_t serial, const char *system,
                        sh_tally *tally) {
    writer->open = true;
    writer->base = sh_placeholder_base(serial);
    writer->system = system;
    writer->tally = tally;
}

static shoal_commands *writer_in(sh_section *section, size_t index) {
    sh_heap *heap = section->buffer->desk->store->heap;
    shoal_commands **slot = &section->writers.items[index];
    if (!*slot && (*slot = sh_allocate(heap, sizeof **slot)))
        **slot = (shoal_commands){.heap = heap, .buffer = section->buffer};
    if (*slot && !(*slot)->open) {
        open_writer(*slot, section->first_serial + index, section->system, section->tally);
        if (!sh_atomic_load(&section->used))
            sh_atomic_store(&section->used, true);
    }
    return *slot;
}

shoal_commands *sh_section_writer(sh_section *section, size_t index) {
    shoal_commands *writer = writer_in(section, index);
    if (!writer) {
        sh_atomic_store(&section->buffer->lost_writer, true);
        sh_atomic_store(&section->buffer->desk->failures, true);
    }
    return writer;
}

/* Whoever holds the main writer can go on using it, behind the section that is being opened. */
static bool seal_main_writer(shoal_command_buffer *buffer) {
    sh_section *section = append_section(buffer, (sh_section){.count = 1});
    shoal_commands *sealed = section ? writer_in(section, 0) : NULL;
    if (!sealed)
        return false;
    shoal_commands spare = *sealed;
    *sealed = buffer->main;
    buffer->main = spare;
    buffer->main.earlier = sealed;
    open_writer(&buffer->main, sh_reserve_serials(buffer->desk, 1), sealed->system, sealed->tally);
    return true;
}

sh_section *sh_buffer_open_section(shoal_command_buffer *buffer, sh_section wanted) {
    /* A writer that has failed stays where its holder can see that; the buffer will not play. */
    if (!sh_writer_is_empty(&buffer->main) && !buffer->main.failure && !seal_main_writer(buffer))
        return NULL;
    return append_section(buffer, wanted);
}

shoal_commands *sh_buffer_main_writer(shoal_command_buffer *buffer, const char *system,
                                      sh_tally *tally) {
    buffer->held = true;
    if (!buffer->main.open)
        open_writer(&buffer->main, sh_reserve_serials(buffer->desk, 1), system, tally);
    /* Grouping starts afresh, as it does after a restore, which cannot know the callers' sites. */
    sh_map_clear(&buffer->main.groups_by_key);
    buffer->main.open_spawn = shoal_no_entity();
    return &buffer->main;
}

shoal_commands *sh_next_writer(shoal_command_buffer *buffer, sh_writer_walk *walk) {
    for (; walk->section < buffer->section_count; walk->section++, walk->index = 0) {
        const sh_section *section = buffer->sections.items[walk->section];
        while (section->used && walk->index < section->count) {
            shoal_commands *writer = section->writers.items[walk->index++];
            if (writer && !sh_writer_is_empty(writer))
                return writer;
        }
    }
    return walk->index++ == 0 && !sh_writer_is_empty(&buffer->main) ? &buffer->main : NULL;
}

bool sh_buffer_is_empty(shoal_command_buffer *buffer) {
    return !buffer->lost_writer && !sh_next_writer(buffer, &(sh_writer_walk){0});
}

void sh_queue_append(sh_queue *queue, shoal_command_buffer *buffer) {
    for (size_t i = queue->buffers.count; i-- > queue->playing && !buffer->main.earlier;) {
        shoal_command_buffer *other = queue->buffers.items[i];
        if (other->request != buffer->request)
            break;
        if (other->held && sh_share_placeholders(other, buffer))
            buffer->main.earlier = &other->main;
    }
    buffer->queued = true;
    queue->buffers.items[queue->buffers.count++] = buffer;
}

void sh_queue_clear(sh_queue *queue) {
    sh_for (shoal_command_buffer *, buffer, queue->buffers) {
        sh_buffer_clear(*buffer);
        (*buffer)->queued = false;
    }
    queue->buffers.count = queue->resolutions.count = queue->resolved.count = queue->playing = 0;
}

void sh_queue_review(sh_queue *queue, sh_review *review) {
    size_t held = sh_held_bytes(queue->resolved) + sh_held_bytes(queue->resolutions);
    if (!held || !sh_review_releases(review, held, queue->resolved_needed_at))
        return;
    sh_array_fit(review->heap, queue->resolutions);
    sh_array_fit(review->heap, queue->resolved);
}

void sh_queue_free(sh_heap *heap, sh_queue *queue) {
    sh_array_free(heap, queue->buffers);
    sh_array_free(heap, queue->resolutions);
    sh_array_free(heap, queue->resolved);
}

const sh_resolution *sh_queue_find(const sh_queue *queue, shoal_entity placeholder) {
    for (size_t low = 0, high = queue->resolutions.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const sh_resolution *resolution = &queue->resolutions.items[middle];
        if (placeholder.bits < resolution->base)
            high = middle;
        else if (placeholder.bits - resolution->base >= resolution->count)
            low = middle + 1;
        else
            return resolution;
    }
    return NULL;
}
