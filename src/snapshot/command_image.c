#include "snapshot/command_image.h"

#include "store/declaration.h"

/* Writing. */

/* Null for a command without a type, or whose declaration is refused: that stays a mistake. */
static sh_type *write_signature(sh_image_output *out, sh_store *store,
                                const sh_signature *signature) {
    sh_type *type = NULL;
    if (signature->declared)
        out->failed |=
            sh_type_register(&store->types, store->reporter, (sh_origin){.site = signature->site},
                             signature->declared, &type) == SHOAL_ERROR_OUT_OF_MEMORY;
    sh_put_text(out, signature->site);
    sh_put_type(out, type);
    sh_put_u32(out,
               signature->verb | (uint32_t)signature->form << 8 | (uint32_t)signature->fault << 16);
    sh_put_u32(out, signature->count);
    return type;
}

static void write_commands(sh_image_output *out, sh_store *store, shoal_commands *writer) {
    sh_put_u32(out, (uint32_t)writer->signatures.count);
    sh_for (sh_signature, signature, writer->signatures) {
        const sh_type *type = signature->type = write_signature(out, store, signature);
        bool has_value = signature->form == SH_QUERY_TERM && signature->extra && type;
        sh_put_u32(out, signature->form == SH_QUERY_TERM ? has_value : signature->extra);
        if (has_value)
            sh_put_values(out, type, writer->values.items + signature->extra - 1, 1);
    }
    sh_put_u32(out, (uint32_t)writer->commands.count);
    sh_for (const sh_command, command, writer->commands) {
        const sh_signature *signature = &writer->signatures.items[command->signature];
        sh_put_u64(out, command->target.bits);
        sh_put_u32(out, command->signature);
        if (signature->verb == SH_SET_PARENT)
            sh_put_bytes(out, writer->values.items + command->values, sizeof(shoal_entity));
        else if (signature->type && signature->count && signature->type->size)
            sh_put_values(out, signature->type, writer->values.items + command->values,
                          signature->count);
    }
}

/* A cohort that is read back with a single run counts as a `_many` call. Only a world with a limit
 * of its own can tell the difference, so there a run of separate calls is written as two. */
static bool is_written_as_two(const shoal_commands *writer, sh_run run) {
    const sh_cohort *cohort = &writer->cohorts.items[run.cohort];
    return !cohort->many && run.count > 1 && run.count == cohort->count &&
           writer->buffer->env->store->max_entities < SHOAL_MAX_ENTITIES;
}

static void write_run(sh_image_output *out, sh_run run, uint32_t count) {
    sh_put_u32(out, count);
    sh_put_u32(out, run.cohort);
    sh_put_u32(out, run.commands_before);
}

/* Runs and children, in the order of their ordinals. */
static void write_spawns(sh_image_output *out, const shoal_commands *writer) {
    sh_put_u32(out, (uint32_t)writer->cohorts.count);
    sh_for (const sh_cohort, cohort, writer->cohorts) {
        sh_put_u64(out, cohort->source.bits);
        sh_put_u32(out, cohort->clones);
        sh_put_text(out, cohort->site);
    }
    size_t events = writer->runs.count + writer->children.count;
    sh_for (const sh_run, run, writer->runs)
        events += is_written_as_two(writer, *run);
    sh_put_u32(out, (uint32_t)events);
    for (size_t run = 0, child = 0; run < writer->runs.count || child < writer->children.count;) {
        if (child == writer->children.count ||
            (run < writer->runs.count &&
             writer->runs.items[run].ordinal < writer->children.items[child].ordinal)) {
            sh_run next = writer->runs.items[run++];
            bool split = is_written_as_two(writer, next);
            if (split)
                write_run(out, next, 1);
            write_run(out, next, next.count - split);
        } else {
            sh_child next = writer->children.items[child++];
            sh_put_u32(out, 0);
            sh_put_u32(out, next.instance);
            sh_put_u64(out, next.part.bits);
            sh_put_text(out, next.site);
        }
    }
}

static void write_staged(sh_image_output *out, sh_store *store, const shoal_commands *writer) {
    sh_for (const sh_cohort, cohort, writer->cohorts) {
        for (uint32_t at = cohort->staged; at != SH_ABSENT; at = writer->staged.items[at].next) {
            const sh_staged *staged = &writer->staged.items[at];
            if (staged->first == SH_ABSENT)
                continue;
            sh_put_u32(out, staged->end - staged->first);
            sh_put_u32(out, staged->first);
            const sh_type *type = write_signature(out, store, &staged->signature);
            if (type && staged->size)
                sh_put_values(out, type, staged->values.items, staged->end - staged->first);
        }
        sh_put_u32(out, 0);
    }
}

void sh_write_command_buffer(sh_image_output *out, shoal_command_buffer *buffer) {
    sh_put_u32(out, buffer->lost_writer);
    sh_writer_walk walk = {0};
    for (shoal_commands *writer; (writer = sh_next_writer(buffer, &walk));) {
        sh_put_u32(out, writer == &buffer->main ? 2 : 1);
        sh_put_u64(out, writer->base);
        sh_put_u32(out, writer->failure);
        if (writer->failure) {
            sh_put_text(out, writer->failure_site);
            continue;
        }
        write_commands(out, buffer->env->store, writer);
        write_spawns(out, writer);
        write_staged(out, buffer->env->store, writer);
    }
    sh_put_u32(out, 0);
}

/* Reading. */

typedef struct writer_reader {
    sh_image_input *in;
    shoal_commands *writer;
    sh_strings *strings;
    sh_image_type **signature_types;
} writer_reader;

static bool have_memory(const writer_reader *reader, bool had) {
    return had || sh_image_run_short(reader->in, SHOAL_ERROR_OUT_OF_MEMORY);
}

static const char *get_site(const writer_reader *reader) {
    const char *site = sh_get_text(reader->in);
    return have_memory(reader, sh_keep(reader->writer->heap, reader->strings, &site)) ? site : NULL;
}

static bool is_sound_signature(sh_signature signature) {
    uint32_t verb = signature.verb;
    if (signature.form == SH_QUERY_TERM)
        return verb == 0;
    if (verb >= SH_VERB_COUNT || signature.form > SH_ON_QUERY ||
        (signature.form == SH_ON_QUERY && !sh_verb_has(verb, SH_FOR_QUERIES)) ||
        (signature.declared && !sh_verb_has(verb, SH_NAMES_TYPE)))
        return false;
    if (signature.fault)
        return !signature.count && verb != SH_SET_PARENT &&
               (signature.fault == SHOAL_ERROR_LIMIT || signature.fault == SHOAL_ERROR_ARGUMENT);
    if (verb == SH_ADD_VALUE || verb == SH_SET_PARENT)
        return signature.count == 1;
    return sh_verb_has(verb, SH_TAKES_VALUES) || !signature.count;
}

static sh_signature read_signature(const writer_reader *reader, sh_image_type **type) {
    sh_signature signature = {.site = get_site(reader)};
    *type = sh_get_type(reader->in);
    signature.declared = *type ? &(*type)->now->declaration : NULL;
    uint32_t bits = sh_get_u32(reader->in);
    signature.verb = (uint8_t)bits;
    signature.form = (uint8_t)(bits >> 8);
    signature.fault = (uint8_t)(bits >> 16);
    signature.count = sh_get_u32(reader->in);
    sh_image_require(reader->in, is_sound_signature(signature), "a command is damaged");
    return signature;
}

/* Appends converted values to `to`, and returns their offset. */
static uint32_t read_values(const writer_reader *reader, sh_image_type *type, size_t count,
                            sh_bytes *to) {
    const char *saved = sh_get_array(reader->in, count, type->saved->size);
    uint64_t size = (uint64_t)count * type->now->size;
    size_t offset = to->count;
    if (!sh_image_require(reader->in, offset + size < UINT32_MAX,
                          "a command has too many values") ||
        !have_memory(reader, sh_reserve(reader->writer->heap, *to, offset + (size_t)size + 1)))
        return 0;
    sh_convert_values(type, to->items + offset, saved, size ? count : 0);
    to->count += (size_t)size;
    return (uint32_t)offset;
}

static void read_signatures(writer_reader *reader) {
    sh_image_input *in = reader->in;
    shoal_commands *writer = reader->writer;
    uint32_t count = sh_get_count(in, 5 * sizeof(uint32_t)), terms = 0;
    reader->signature_types = sh_image_scratch(in, count, sizeof(sh_image_type *));
    for (uint32_t i = 0; i < count && !in->status; i++) {
        sh_signature signature = read_signature(reader, &reader->signature_types[i]);
        signature.extra = sh_get_u32(in);
        if (signature.form == SH_QUERY_TERM && signature.extra && reader->signature_types[i])
            signature.extra =
                read_values(reader, reader->signature_types[i], 1, &writer->values) + 1;
        else
            sh_image_require(
                in,
                signature.extra <=
                    (signature.form == SH_ON_QUERY ? SH_MIN(terms, SHOAL_MAX_TERMS) : 0),
                "a query is damaged");
        terms = signature.form == SH_QUERY_TERM ? terms + 1 : 0;
        have_memory(reader, sh_push(writer->heap, writer->signatures, signature));
    }
}

static void read_commands(const writer_reader *reader) {
    sh_image_input *in = reader->in;
    shoal_commands *writer = reader->writer;
    for (uint32_t count = sh_get_count(in, 3 * sizeof(uint32_t)); count && !in->status; count--) {
        sh_command command = {{sh_get_u64(in)}, 0, 0};
        command.signature = sh_get_u32(in);
        if (!sh_image_require(in,
                              command.signature < writer->signatures.count &&
                                  writer->signatures.items[command.signature].form != SH_QUERY_TERM,
                              "a command is damaged"))
            return;
        const sh_signature *signature = &writer->signatures.items[command.signature];
        if (signature->verb == SH_SET_PARENT) {
            /* A parent is stored as an entity is, which a type of that size stands in for. */
            sh_type entity = {.size = sizeof(shoal_entity)};
            command.values = read_values(reader, &(sh_image_type){.saved = &entity, .now = &entity},
                                         1, &writer->values);
        } else if (signature->declared && signature->count) {
            command.values = read_values(reader, reader->signature_types[command.signature],
                                         signature->count, &writer->values);
        }
        have_memory(reader, sh_push(writer->heap, writer->commands, command));
    }
}

static void read_run(const writer_reader *reader, uint32_t count) {
    shoal_commands *writer = reader->writer;
    sh_run run = {.cohort = sh_get_u32(reader->in), .ordinal = writer->ordinals, .count = count};
    run.commands_before = sh_get_u32(reader->in);
    if (!sh_image_require(reader->in,
                          run.cohort < writer->cohorts.count &&
                              count <= SHOAL_MAX_COMMANDS - writer->ordinals &&
                              run.commands_before <= writer->commands.count &&
                              (!writer->runs.count ||
                               sh_last(writer->runs).commands_before <= run.commands_before),
                          "a spawn is damaged"))
        return;
    run.first = writer->cohorts.items[run.cohort].count;
    writer->cohorts.items[run.cohort].many = run.first == 0;
    writer->cohorts.items[run.cohort].count += count;
    writer->ordinals += count;
    have_memory(reader, sh_push(writer->heap, writer->runs, run));
}

static void read_spawns(const writer_reader *reader) {
    sh_image_input *in = reader->in;
    shoal_commands *writer = reader->writer;
    for (uint32_t count = sh_get_count(in, 4 * sizeof(uint32_t)); count && !in->status; count--) {
        sh_cohort cohort = {.source = {sh_get_u64(in)}, .staged = SH_ABSENT};
        cohort.clones = sh_get_u32(in);
        cohort.site = get_site(reader);
        sh_image_require(in, cohort.clones || shoal_is_null(cohort.source), "a spawn is damaged");
        have_memory(reader, sh_push(writer->heap, writer->cohorts, cohort));
    }
    for (uint32_t events = sh_get_count(in, 3 * sizeof(uint32_t)); events && !in->status;
         events--) {
        uint32_t count = sh_get_u32(in);
        if (count) {
            read_run(reader, count);
            continue;
        }
        shoal_entity instance = {writer->base + sh_get_u32(in)}, part = {sh_get_u64(in)};
        const char *site = get_site(reader);
        if (sh_image_require(in, writer->ordinals < SHOAL_MAX_COMMANDS, "it has too many commands"))
            have_memory(reader, sh_add_child(writer, instance, part, site));
    }
}

static void read_staged(const writer_reader *reader, sh_cohort *cohort) {
    sh_image_input *in = reader->in;
    sh_image_require(in, cohort->count > 0, "a spawn is damaged");
    reader->writer->open_cohort = cohort;
    for (uint32_t count, columns = 0; (count = sh_get_u32(in)); columns++) {
        uint32_t first = sh_get_u32(in);
        sh_image_type *type;
        sh_signature signature = read_signature(reader, &type);
        if (in->status ||
            !sh_image_require(
                in,
                (uint64_t)first + count <= cohort->count && columns < SHOAL_MAX_COMPONENTS &&
                    signature.form == SH_ON_ENTITY && sh_verb_has(signature.verb, SH_FOR_SPAWNS) &&
                    !signature.fault && signature.count == (signature.verb != SH_ADD),
                "a spawn's column is damaged"))
            return;
        /* A type that has since become another kind has been reported as dropped. */
        if (!type || !sh_declares_plain_cells(&type->now->declaration)) {
            sh_get_array(in, type && signature.count ? count : 0, type ? type->saved->size : 0);
            continue;
        }
        sh_staged *staged = sh_add_staged(reader->writer, signature, 0);
        if (!have_memory(reader, staged != NULL) || !staged)
            return;
        staged->first = first;
        staged->end = first + count;
        if (signature.count)
            read_values(reader, type, count, &staged->values);
    }
}

static void read_writer(writer_reader *reader) {
    sh_image_input *in = reader->in;
    shoal_commands *writer = reader->writer;
    writer->base = sh_get_u64(in);
    uint32_t failure = sh_get_u32(in);
    if (!sh_image_require(in,
                          (writer->base & SH_PLACEHOLDER_BIT) &&
                              !(writer->base % (1U << SH_ORDINAL_BITS)) &&
                              failure <= SHOAL_ERROR_ARGUMENT,
                          "a command buffer is damaged"))
        return;
    if (failure) {
        sh_writer_fail(writer, failure, get_site(reader));
        return;
    }
    read_signatures(reader);
    read_commands(reader);
    read_spawns(reader);
    sh_for (sh_cohort, cohort, writer->cohorts)
        read_staged(reader, cohort);
    sh_image_require(in, writer->ordinals + writer->commands.count <= SHOAL_MAX_COMMANDS,
                     "it has too many commands");
}

void sh_read_command_buffer(sh_image_input *in, shoal_command_buffer *buffer, sh_tally *tally,
                            sh_strings *strings) {
    uint64_t next_serial = buffer->env->next_serial;
    buffer->lost_writer = sh_get_u32(in) != 0;
    for (uint32_t kind; (kind = sh_get_u32(in));) {
        if (!sh_image_require(in, kind <= 2 && !buffer->main.open, "a command buffer is damaged"))
            break;
        sh_roster *roster =
            kind == 1
                ? sh_open_roster(buffer,
                                 (sh_roster){.count = 1, .system = buffer->owner, .tally = tally})
                : NULL;
        writer_reader reader = {in,
                                kind == 2 ? sh_main_writer(buffer, buffer->owner, tally)
                                : roster  ? sh_roster_writer(roster, 0)
                                          : NULL,
                                strings, NULL};
        if (!reader.writer) {
            sh_image_run_short(in, SHOAL_ERROR_OUT_OF_MEMORY);
            break;
        }
        read_writer(&reader);
        if (roster) {
            /* An image does not say which rosters were once the main thread's. */
            reader.writer->earlier = buffer->main.earlier;
            buffer->main.earlier = reader.writer;
        }
    }
    buffer->env->next_serial = next_serial; /* The writers have brought their own. */
}

/* Resolutions. */

enum { RANGE_BYTES = 2 * sizeof(uint64_t) };

void sh_write_resolutions(sh_image_output *out, const sh_queue *queue) {
    sh_put_u32(out, (uint32_t)queue->resolutions.count);
    sh_for (const sh_resolution, resolution, queue->resolutions) {
        sh_put_u64(out, resolution->base);
        sh_put_u64(out, resolution->count);
    }
    sh_for (const sh_resolution, resolution, queue->resolutions)
        sh_put_bytes(out, queue->resolved.items + resolution->first,
                     resolution->count * sizeof(shoal_entity));
}

sh_resolutions_image sh_read_resolutions(sh_image_input *in, sh_queue *queue) {
    sh_resolutions_image image = {.count = sh_get_u32(in)};
    size_t present = sh_image_present(in, image.count, RANGE_BYTES);
    for (size_t i = 0; i < present && !in->status; i++) {
        uint64_t count = sh_load64(in->at + i * RANGE_BYTES + sizeof count);
        if (sh_image_require(in,
                             count && count <= SHOAL_MAX_COMMANDS && image.entity_count < INT32_MAX,
                             "its placeholders are damaged"))
            image.entity_count += (size_t)count;
    }
    image.ranges = sh_get_array(in, image.count, RANGE_BYTES);
    image.entities = sh_get_array(in, image.entity_count, sizeof(shoal_entity));
    if (!in->status && !(sh_reserve(in->store->heap, queue->resolutions, image.count) &&
                         sh_reserve(in->store->heap, queue->resolved, image.entity_count)))
        sh_image_run_short(in, SHOAL_ERROR_OUT_OF_MEMORY);
    return image;
}

void sh_commit_resolutions(sh_queue *queue, const sh_resolutions_image *image) {
    queue->resolutions.count = image->count;
    queue->resolved.count = image->entity_count;
    sh_copy(queue->resolved.items, image->entities, image->entity_count * sizeof(shoal_entity));
    for (size_t i = 0, first = 0; i < image->count; first += queue->resolutions.items[i++].count) {
        const char *range = image->ranges + i * RANGE_BYTES;
        queue->resolutions.items[i] = (sh_resolution){
            sh_load64(range), first, (uint32_t)sh_load64(range + sizeof(uint64_t)), NULL};
    }
}
