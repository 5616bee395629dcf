/* The steps of edits.h in order, with the two simple ones: locating and writing. */
#include "command/edits.h"

/* Rough nanoseconds for a command, to decide whether a step is worth sharing. */
enum { LOCATE_COST = 4, FOLD_COST = 4, WRITE_COST = 10 };

static bool make_lots(sh_edits *edits) {
    const sh_phase *phase = edits->phase;
    size_t slices = sh_slice_count(phase), lots = 0;
    for (size_t i = 0; i < slices; i++) {
        sh_slice slice = sh_slice_at(phase, i);
        edits->command_count += slice.end_command - slice.first_command;
        edits->sets_parents |= slice.writer->sets_parents;
        lots += sh_divide_up(slice.end_command - slice.first_command, SH_LOT_COMMANDS);
    }
    if (!lots)
        return true;
    edits->lots = sh_scratch(phase->store, lots, sizeof(sh_lot));
    sh_location *locations = sh_scratch(phase->store, edits->command_count, sizeof *locations);
    uint8_t *verdicts = sh_scratch(phase->store, edits->command_count, 1);
    if (!edits->lots || !locations || !verdicts)
        return false;
    for (size_t i = 0; i < slices; i++)
        for (sh_slice slice = sh_slice_at(phase, i); slice.first_command < slice.end_command;) {
            uint32_t count = SH_MIN(slice.end_command - slice.first_command, SH_LOT_COMMANDS);
            edits->lots[edits->lot_count++] =
                (sh_lot){slice, slice.writer->commands.items + slice.first_command, locations,
                         verdicts, .count = count};
            slice.first_command += count, locations += count, verdicts += count;
        }
    return true;
}

/* For what the quick look in locate_lot leaves open. */
static SH_NOINLINE void locate_carefully(const sh_phase *phase, sh_lot *lot, uint32_t index) {
    const shoal_commands *writer = lot->slice.writer;
    const sh_command *command = &lot->commands[index];
    sh_edit edit = sh_edit_of(writer, command);
    shoal_entity target = command->target;
    shoal_status status = writer->shapes.items[command->shape].status;
    if (!status &&
        (!sh_resolve(phase->queue, writer, &target) ||
         (edit.values && edit.type &&
          sh_resolve_values(phase->queue, writer, edit.type, NULL, edit.values, edit.count))))
        status = SHOAL_ERROR_PLACEHOLDER;
    sh_location location = status ? SH_NOWHERE : sh_locate(phase->store, target);
    if (!status && location == SH_NOWHERE && edit.verb != SH_DESTROY)
        status = SHOAL_ERROR_DEAD_ENTITY;
    lot->locations[index] = location;
    lot->verdicts[index] = (uint8_t)status;
    lot->cascades |= location != SH_NOWHERE && sh_edit_cascades(edit.verb, edit.type) &&
                     sh_has_relatives(phase->store, sh_slot(target));
}

static bool needs_care(const sh_store *store, const sh_shape *shape) {
    return shape->status || (shape->type && shape->count && shape->type->reference_count) ||
           (sh_has_hierarchy(store) && sh_edit_cascades(shape->verb, shape->type));
}

/* A job that treats all its rows alike names them in order, so their records need not be read. */
static bool locate_streak(const sh_store *store, const sh_lot *lot) {
    const sh_command *commands = lot->commands;
    uint32_t count = lot->count, shape = commands[0].shape;
    sh_location first = sh_locate(store, commands[0].target);
    if (first == SH_NOWHERE || sh_row(first) + count > sh_rows_in(sh_chunk_at(store, first)) ||
        needs_care(store, &lot->slice.writer->shapes.items[shape]))
        return false;
    const shoal_entity *entities = sh_entities(sh_chunk_at(store, first)) + sh_row(first);
    sh_location *locations = lot->locations;
    if (!shoal_same(commands[count - 1].target, entities[count - 1]))
        return false;
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++)
        differing |= (commands[i].target.bits ^ entities[i].bits) | (commands[i].shape ^ shape);
    if (differing)
        return false;
    for (uint32_t i = 0; i < count; i++)
        locations[i] = first + i;
    return true;
}

static void locate_lot(const sh_phase *phase, sh_lot *lot) {
    const sh_record *records = phase->store->records.items;
    const sh_command *commands = lot->commands;
    sh_location *locations = lot->locations;
    uint32_t slots = (uint32_t)phase->store->records.count, count = lot->count, shape = SH_ABSENT;
    bool careful = false;
    memset(lot->verdicts, 0, count);
    lot->streak = locate_streak(phase->store, lot);
    for (uint32_t i = lot->streak ? count : 0; i < count; i++) {
        if (i + SH_LOOK_AHEAD < count && sh_slot(commands[i + SH_LOOK_AHEAD].target) < slots)
            SH_PREFETCH(&records[sh_slot(commands[i + SH_LOOK_AHEAD].target)]);
        shoal_entity target = commands[i].target;
        if (commands[i].shape != shape) {
            shape = commands[i].shape;
            careful = needs_care(phase->store, &lot->slice.writer->shapes.items[shape]);
        }
        if (SH_LIKELY(!careful && sh_slot(target) < slots &&
                      records[sh_slot(target)].generation == sh_generation(target)))
            locations[i] = records[sh_slot(target)].location;
        else
            locate_carefully(phase, lot, i);
    }
}

static void locate_task(void *context, size_t first, size_t end) {
    const sh_edits *edits = context;
    for (size_t i = first; i < end; i++)
        locate_lot(edits->phase, &edits->lots[i]);
}

/* Where the values of one shape go in one band, which is stamped already. */
typedef struct write_target {
    uint32_t shape, band;
    char *cells;
} write_target;

/* The usual write, a whole plain value, needs the store only when the band changes. */
static bool is_plain_write(const sh_shape *shape, uint8_t verdict) {
    return verdict == SH_VERDICT_WRITES && (shape->verb == SH_ADD_VALUE || shape->verb == SH_SET) &&
           !sh_is_buffer(shape->type) && !shape->type->reference_count;
}

static sh_location locate_again(const sh_phase *phase, const sh_lot *lot, uint32_t index) {
    shoal_entity target = lot->commands[index].target;
    sh_resolve(phase->queue, lot->slice.writer, &target);
    return sh_locate(phase->store, target);
}

static void write_span(const sh_phase *phase, const sh_plan *plan, const sh_lot *lot,
                       const sh_span *span) {
    write_target last = {SH_ABSENT, 0, NULL};
    const shoal_commands *writer = lot->slice.writer;
    for (uint32_t i = span->first; i < (uint32_t)span->first + span->count; i++) {
        if (!(lot->verdicts[i] & SH_VERDICT_WRITES))
            continue;
        sh_location location = sh_plan_outcome(plan, sh_row(lot->locations[i]));
        if (location == SH_NOWHERE && (location = locate_again(phase, lot, i)) == SH_NOWHERE)
            continue;
        const sh_command *command = &lot->commands[i];
        const sh_shape *shape = &writer->shapes.items[command->shape];
        size_t size = shape->type->size, offset = location % SH_BAND_ROWS * size;
        if (command->shape == last.shape && location / SH_BAND_ROWS == last.band &&
            lot->verdicts[i] == SH_VERDICT_WRITES) {
            sh_copy(last.cells + offset, writer->values.items + command->values, size);
            continue;
        }
        char *copy = sh_edit_write(phase->store, location, sh_edit_of(writer, command),
                                   lot->verdicts[i] & SH_VERDICT_FRESH);
        if (copy && shape->type->reference_count)
            sh_resolve_values(phase->queue, writer, shape->type, copy, copy, shape->count);
        if (copy && is_plain_write(shape, lot->verdicts[i]))
            last = (write_target){command->shape, location / SH_BAND_ROWS, copy - offset};
    }
}

static void write_task(void *context, size_t first, size_t end) {
    const sh_edits *edits = context;
    const sh_store *store = edits->phase->store;
    for (size_t i = first; i < end; i++) {
        const sh_bucket *bucket = sh_bucket_at(store, i);
        for (const sh_spare_buffer *spare = bucket->spares; spare; spare = spare->next) {
            sh_location location = sh_locate(store, spare->entity);
            const sh_chunk *chunk = sh_chunk_at(store, location);
            *sh_buffer_at(chunk, sh_find_column(chunk->archetype, spare->type), sh_row(location)) =
                spare->buffer;
        }
        if (!bucket->writes)
            continue;
        sh_plan_note_outcomes(bucket->plan);
        sh_for_spans (span, bucket)
            write_span(edits->phase, bucket->plan, &edits->lots[span->lot], span);
    }
}

static void conclude_lot(const sh_phase *phase, const sh_lot *lot) {
    const shoal_commands *writer = lot->slice.writer;
    uint32_t skipped = 0;
    for (uint32_t i = 0; i < lot->count; i++)
        skipped += (lot->verdicts[i] & SH_VERDICT_STATUS) != 0;
    sh_count_commands(phase, writer, (sh_tally){lot->count - skipped, skipped});
    for (uint32_t i = 0; skipped && i < lot->count; i++) {
        shoal_status status = lot->verdicts[i] & SH_VERDICT_STATUS;
        bool died = status == SHOAL_ERROR_DEAD_ENTITY && !shoal_is_null(lot->commands[i].target);
        if (!status || died || status == SHOAL_ERROR_BAD_TYPE)
            continue;
        const sh_shape *shape = &writer->shapes.items[lot->commands[i].shape];
        sh_problem problem = {
            status, sh_command_origin(&lot->slice, shape->site, lot->slice.first_command + i),
            .entity = lot->commands[i].target};
        sh_resolve(phase->queue, writer, &problem.entity);
        sh_report_edit(phase->store, problem, shape->verb, shape->type);
    }
}

static shoal_status prepare_edits(sh_edits *edits) {
    sh_store *store = edits->phase->store;
    sh_parallel(store->scheduler, "locate commands", edits->lot_count,
                edits->command_count * LOCATE_COST, locate_task, edits);
    if (!sh_route_commands(edits))
        return SHOAL_ERROR_OUT_OF_MEMORY;
    sh_parallel(store->scheduler, "fold commands", store->plans.count,
                edits->command_count * FOLD_COST, sh_fold_task, edits);
    for (size_t i = 0; i < store->plans.count; i++)
        if (sh_bucket_at(store, i)->failed)
            return SHOAL_ERROR_OUT_OF_MEMORY;
    return sh_plans_reserve(store);
}

/* One by one, such a row would have moved twice, so change filters must see all its components. */
static void stamp_returning_rows(const sh_store *store, const sh_bucket *bucket) {
    for (uint32_t bands = bucket->returns; bands; bands &= bands - 1)
        sh_stamp_band(store, &store->chunks.items[bucket->plan->chunk],
                      sh_lowest_bit(bands) * SH_BAND_ROWS);
}

static void commit_edits(sh_edits *edits) {
    sh_store *store = edits->phase->store;
    bool writes = false;
    for (size_t i = 0; i < store->plans.count; i++) {
        stamp_returning_rows(store, sh_bucket_at(store, i));
        writes |= sh_bucket_at(store, i)->writes;
    }
    sh_plans_commit(store, (sh_initial){0});
    if (writes)
        sh_parallel(store->scheduler, "write values", store->plans.count,
                    edits->command_count * WRITE_COST, write_task, edits);
    sh_for (uint32_t, slot, edits->relinked)
        sh_refresh_parent(store, *slot);
    for (size_t i = 0; i < edits->lot_count; i++)
        conclude_lot(edits->phase, &edits->lots[i]);
}

static void abandon_edits(sh_edits *edits) {
    sh_store *store = edits->phase->store;
    sh_undo_links(&edits->journal);
    for (size_t i = 0; i < store->plans.count; i++)
        for (sh_spare_buffer *spare = sh_bucket_at(store, i)->spares; spare; spare = spare->next)
            sh_buffer_free(store->heap, &spare->buffer);
}

shoal_status sh_play_edits(const sh_phase *phase) {
    sh_edits edits = {.phase = phase};
    shoal_status status = make_lots(&edits) ? SHOAL_OK : SHOAL_ERROR_OUT_OF_MEMORY;
    if (!status && !edits.lot_count)
        return SHOAL_OK;
    if (!status)
        status = prepare_edits(&edits);
    if (status)
        abandon_edits(&edits);
    else
        commit_edits(&edits);
    sh_store_settle(phase->store, status);
    return status;
}
