/* Cutting a playback into phases; playback.h has the rules. */
#include "command/phase.h"

bool sh_resolve_elsewhere(const sh_queue *queue, const shoal_commands *writer,
                          shoal_entity *entity) {
    const sh_resolution *found = sh_queue_find(queue, *entity);
    if (!found || !sh_share_placeholders(found->writer->buffer, writer->buffer) ||
        entity->bits - found->base >= found->writer->ready)
        return false;
    *entity = found->writer->resolved[entity->bits - found->base];
    return true;
}

size_t sh_resolve_values(const sh_queue *queue, const shoal_commands *writer, const sh_type *type,
                         char *to, const char *from, size_t count) {
    size_t failures = 0;
    for (uint32_t r = 0; r < type->reference_count; r++)
        for (size_t i = 0, at = type->references[r].offset; i < count; i++, at += type->size) {
            shoal_entity entity = {sh_load64(from + at)};
            if (!sh_is_placeholder(entity))
                continue;
            bool found = sh_resolve(queue, writer, &entity);
            failures += !found;
            if (to)
                sh_store64(to + at, found ? entity.bits : 0);
        }
    return failures;
}

shoal_status sh_resolve_edit(const sh_phase *phase, const shoal_commands *writer, sh_edit *edit) {
    if (!edit->values || !edit->type->reference_count ||
        sh_resolve_values(phase->queue, writer, edit->type, NULL, edit->values, 1))
        return SHOAL_OK;
    char *value =
        sh_arena_copy(phase->store->heap, &phase->store->scratch, edit->values, edit->type->size);
    if (!value)
        return SHOAL_ERROR_OUT_OF_MEMORY;
    sh_resolve_values(phase->queue, writer, edit->type, value, value, 1);
    edit->values = value;
    return SHOAL_OK;
}

void sh_count_commands(const sh_phase *phase, const shoal_commands *writer, sh_tally tally) {
    sh_tally *totals[] = {&phase->env->total, &phase->queue->tally, writer->tally};
    for (size_t i = 0; i < SH_LENGTH(totals) && totals[i]; i++) {
        totals[i]->played += tally.played;
        totals[i]->skipped += tally.skipped;
    }
}

/* What the phase holds so far. */
typedef struct phase_contents {
    bool commands, changes_prefab;
} phase_contents;

/* Whether the cohort's spawns may be made ahead of those commands. */
static bool can_spawn_early(const sh_phase *phase, const shoal_commands *writer,
                            const sh_cohort *cohort, phase_contents so_far) {
    shoal_entity source = cohort->source;
    if (!cohort->clones)
        return true;
    if (!sh_resolve(phase->queue, writer, &source))
        return false;
    return sh_is_prefab(phase->store, source) ? !so_far.changes_prefab : !so_far.commands;
}

static bool joins_whole(const sh_phase *phase, const shoal_commands *writer,
                        phase_contents so_far) {
    if (writer->may_play_alone || writer->touches_prefab)
        return false;
    /* What the survey found of its sources holds only for the first phase. */
    if (writer->clones_only_prefabs && !so_far.changes_prefab &&
        !sh_cursor_precedes((sh_cursor){0}, phase->first))
        return true;
    so_far.commands |= writer->runs.count && sh_last(writer->runs).commands_before;
    sh_for (const sh_cohort, cohort, writer->cohorts)
        if (!can_spawn_early(phase, writer, cohort, so_far))
            return false;
    return true;
}

static bool names_prefab(const sh_phase *phase, const shoal_commands *writer, shoal_entity entity) {
    return sh_resolve(phase->queue, writer, &entity) && sh_is_prefab(phase->store, entity);
}

/* Moves the end over one command, unless it plays alone. */
static bool take_command(sh_phase *phase, const shoal_commands *writer, phase_contents *so_far) {
    const sh_command *command = &writer->commands.items[phase->end.command];
    const sh_signature *signature = &writer->signatures.items[command->signature];
    if (sh_always_plays_alone(signature) ||
        (signature->verb == SH_SET_PARENT &&
         names_prefab(phase, writer, sh_recorded_parent(writer, command))))
        return false;
    so_far->commands = true;
    so_far->changes_prefab |= names_prefab(phase, writer, command->target);
    phase->end.command++;
    return true;
}

static bool phase_is_empty(const sh_phase *phase) {
    return phase->first.writer == phase->end.writer && phase->first.run == phase->end.run &&
           phase->first.command == phase->end.command;
}

bool sh_cut_phase(sh_phase *phase, bool trust_survey) {
    sh_cursor *end = &phase->end;
    phase_contents so_far = {false, false};
    for (*end = phase->first; end->writer < phase->env->writers.count;
         *end = (sh_cursor){end->writer + 1, 0, 0}) {
        const shoal_commands *writer = phase->env->writers.items[end->writer];
        if (trust_survey && !end->run && !end->command && joins_whole(phase, writer, so_far)) {
            so_far.commands |= writer->commands.count > 0;
            continue;
        }
        while (end->run < writer->runs.count || end->command < writer->commands.count) {
            const sh_run *run =
                end->run < writer->runs.count ? &writer->runs.items[end->run] : NULL;
            if (run && run->commands_before <= end->command) {
                if (!phase_is_empty(phase) &&
                    !can_spawn_early(phase, writer, &writer->cohorts.items[run->cohort], so_far))
                    return false;
                end->run++;
            } else if (!take_command(phase, writer, &so_far)) {
                bool alone = phase_is_empty(phase);
                end->command += alone;
                return alone;
            }
        }
    }
    return false;
}

void sh_cut_tight_phase(sh_phase *phase) {
    const shoal_commands *writer = phase->env->writers.items[phase->first.writer];
    const sh_run *runs = writer->runs.items;
    sh_cursor end = phase->first;
    if (end.run < writer->runs.count && runs[end.run].commands_before <= end.command)
        do /* An image may have split the run. */
            end.run++;
        while (end.run < writer->runs.count && runs[end.run].cohort == runs[end.run - 1].cohort &&
               runs[end.run].commands_before == runs[end.run - 1].commands_before);
    if (end.run < writer->runs.count)
        end.command = runs[end.run].commands_before;
    else
        end = (sh_cursor){end.writer + 1, 0, 0};
    phase->end = sh_cursor_precedes(end, phase->queue->tight_end) ? end : phase->queue->tight_end;
}
