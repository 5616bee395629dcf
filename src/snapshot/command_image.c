#include "snapshot/command_image.h"

/* Writing. */

/* Null for a command without a type, or whose declaration is refused: that stays a mistake. */
static sh_type *write_shape(sh_image_writer *out, sh_store *store, const sh_shape *shape) {
    sh_type *type = NULL;
    if (shape->declared)
        out->failed |=
            sh_type_register(&store->types, store->reporter, (sh_origin){.site = shape->site},
                             shape->declared, &type) == SHOAL_ERROR_OUT_OF_MEMORY;
    sh_put_text(out, shape->site);
    sh_put_type(out, type);
    sh_put_u32(out, shape->verb | (uint32_t)shape->form << 8 | (uint32_t)shape->fault << 16);
    sh_put_u32(out, shape->count);
    return type;
}

static void write_commands(sh_image_writer *out, sh_store *store, shoal_commands *writer) {
    sh_put_u32(out, (uint32_t)writer->shapes.count);
    sh_for (sh_shape, shape, writer->shapes) {
        const sh_type *type = shape->type = write_shape(out, store, shape);
        bool has_value = shape->form == SH_QUERY_TERM && shape->extra && type;
        sh_put_u32(out, shape->form == SH_QUERY_TERM ? has_value : shape->extra);
        if (has_value)
            sh_put_values(out, type, writer->values.items + shape->extra - 1, 1);
    }
    sh_put_u32(out, (uint32_t)writer->commands.count);
    sh_for (const sh_command, command, writer->commands) {
        const sh_shape *shape = &writer->shapes.items[command->shape];
        sh_put_u64(out, command->target.bits);
        sh_put_u32(out, command->shape);
        if (shape->verb == SH_SET_PARENT)
            sh_put_bytes(out, writer->values.items + command->values, sizeof(shoal_entity));
        else if (shape->type && shape->count && shape->type->size)
            sh_put_values(out, shape->type, writer->values.items + command->values, shape->count);
    }
}

/* A group that is read back with a single run counts as a `_many` call. Only a world with a limit
 * of its own can tell the difference, so there a run of separate calls is written as two. */
static bool is_written_as_two(const shoal_commands *writer, sh_run run) {
    const sh_group *group = &writer->groups.items[run.group];
    return !group->many && run.count > 1 && run.count == group->count &&
           writer->buffer->desk->store->max_entities < SHOAL_MAX_ENTITIES;
}

static void write_run(sh_image_writer *out, sh_run run, uint32_t count) {
    sh_put_u32(out, count);
    sh_put_u32(out, run.group);
    sh_put_u32(out, run.commands_before);
}

/* Runs and children, in the order of their ordinals. */
static void write_spawns(sh_image_writer *out, const shoal_commands *writer) {
    sh_put_u32(out, (uint32_t)writer->groups.count);
    sh_for (const sh_group, group, writer->groups) {
        sh_put_u64(out, group->source.bits);
        sh_put_u32(out, group->clones);
        sh_put_text(out, group->site);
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

static void write_staged(sh_image_writer *out, sh_store *store, const shoal_commands *writer) {
    sh_for (const sh_group, group, writer->groups) {
        for (uint32_t at = group->staged; at != SH_ABSENT; at = writer->staged.items[at].next) {
            const sh_staged *staged = &writer->staged.items[at];
            if (staged->first == SH_ABSENT)
                continue;
            sh_put_u32(out, staged->end - staged->first);
            sh_put_u32(out, staged->first);
            const sh_type *type = write_shape(out, store, &staged->shape);
            if (type && staged->size)
                sh_put_values(out, type, staged->values.items, staged->end - staged->first);
        }
        sh_put_u32(out, 0);
    }
}

void sh_write_buffer(sh_image_writer *out, shoal_command_buffer *buffer) {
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
        write_commands(out, buffer->desk->store, writer);
        write_spawns(out, writer);
        write_staged(out, buffer->desk->store, writer);
    }
    sh_put_u32(out, 0);
}

/* Reading. */

typedef struct writer_reader {
    sh_image_reader *in;
    shoal_commands *writer;
    sh_strings *strings;
    sh_image_type **shape_types;
} writer_reader;

static bool have_memory(const writer_reader *reader, bool had) {
    return had || sh_image_run_short(reader->in, SHOAL_ERROR_OUT_OF_MEMORY);
}

static const char *get_site(const writer_reader *reader) {
    const char *site = sh_get_text(reader->in);
    return have_memory(reader, sh_keep(reader->writer->heap, reader->strings, &site)) ? site : NULL;
}

static bool is_sound_shape(sh_shape shape) {
    if (shape.form == SH_QUERY_TERM)
        return shape.verb == 0;
    bool takes_values = shape.verb >= SH_ADD_VALUE && shape.verb <= SH_APPEND;
    bool suits_query =
        shape.verb <= SH_ADD_VALUE || shape.verb == SH_REMOVE || shape.verb == SH_DESTROY;
    if (shape.verb >= SH_VERB_COUNT || shape.form > SH_ON_QUERY || (shape.form && !suits_query) ||
        (shape.verb >= SH_DESTROY && shape.declared))
        return false;
    if (shape.fault)
        return !shape.count && shape.verb != SH_SET_PARENT &&
               (shape.fault == SHOAL_ERROR_LIMIT || shape.fault == SHOAL_ERROR_ARGUMENT);
    if (shape.verb == SH_ADD_VALUE || shape.verb == SH_SET_PARENT)
        return shape.count == 1;
    return takes_values || !shape.count;
}

static sh_shape read_shape(const writer_reader *reader, sh_image_type **type) {
    sh_shape shape = {.site = get_site(reader)};
    *type = sh_get_type(reader->in);
    shape.declared = *type ? &(*type)->now->declaration : NULL;
    uint32_t bits = sh_get_u32(reader->in);
    shape.verb = (uint8_t)bits, shape.form = (uint8_t)(bits >> 8),
    shape.fault = (uint8_t)(bits >> 16);
    shape.count = sh_get_u32(reader->in);
    sh_image_require(reader->in, is_sound_shape(shape), "a command is damaged");
    return shape;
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

static void read_shapes(writer_reader *reader) {
    sh_image_reader *in = reader->in;
    shoal_commands *writer = reader->writer;
    uint32_t count = sh_get_count(in, 5 * sizeof(uint32_t)), terms = 0;
    reader->shape_types = sh_image_scratch(in, count, sizeof(sh_image_type *));
    for (uint32_t i = 0; i < count && !in->status; i++) {
        sh_shape shape = read_shape(reader, &reader->shape_types[i]);
        shape.extra = sh_get_u32(in);
        if (shape.form == SH_QUERY_TERM && shape.extra && reader->shape_types[i])
            shape.extra = read_values(reader, reader->shape_types[i], 1, &writer->values) + 1;
        else
            sh_image_require(
                in, shape.extra <= (shape.form == SH_ON_QUERY ? SH_MIN(terms, SHOAL_MAX_TERMS) : 0),
                "a query is damaged");
        terms = shape.form == SH_QUERY_TERM ? terms + 1 : 0;
        have_memory(reader, sh_push(writer->heap, writer->shapes, shape));
    }
}

static void read_commands(const writer_reader *reader) {
    sh_image_reader *in = reader->in;
    shoal_commands *writer = reader->writer;
    for (uint32_t count = sh_get_count(in, 3 * sizeof(uint32_t)); count && !in->status; count--) {
        sh_command command = {{sh_get_u64(in)}, 0, 0};
        command.shape = sh_get_u32(in);
        if (!sh_image_require(in,
                              command.shape < writer->shapes.count &&
                                  writer->shapes.items[command.shape].form != SH_QUERY_TERM,
                              "a command is damaged"))
            return;
        const sh_shape *shape = &writer->shapes.items[command.shape];
        if (shape->verb == SH_SET_PARENT) {
            /* A parent is stored as an entity is, which a type of that size stands in for. */
            sh_type entity = {.size = sizeof(shoal_entity)};
            command.values = read_values(reader, &(sh_image_type){.saved = &entity, .now = &entity},
                                         1, &writer->values);
        } else if (shape->declared && shape->count) {
            command.values = read_values(reader, reader->shape_types[command.shape], shape->count,
                                         &writer->values);
        }
        have_memory(reader, sh_push(writer->heap, writer->commands, command));
    }
}

static void read_run(const writer_reader *reader, uint32_t count) {
    shoal_commands *writer = reader->writer;
    sh_run run = {.group = sh_get_u32(reader->in), .ordinal = writer->ordinals, .count = count};
    run.commands_before = sh_get_u32(reader->in);
    if (!sh_image_require(reader->in,
                          run.group < writer->groups.count &&
                              count <= SHOAL_MAX_COMMANDS - writer->ordinals &&
                              run.commands_before <= writer->commands.count &&
                              (!writer->runs.count ||
                               sh_last(writer->runs).commands_before <= run.commands_before),
                          "a spawn is damaged"))
        return;
    run.first = writer->groups.items[run.group].count;
    writer->groups.items[run.group].many = run.first == 0;
    writer->groups.items[run.group].count += count;
    writer->ordinals += count;
    have_memory(reader, sh_push(writer->heap, writer->runs, run));
}

static void read_spawns(const writer_reader *reader) {
    sh_image_reader *in = reader->in;
    shoal_commands *writer = reader->writer;
    for (uint32_t count = sh_get_count(in, 4 * sizeof(uint32_t)); count && !in->status; count--) {
        sh_group group = {.source = {sh_get_u64(in)}, .staged = SH_ABSENT};
        group.clones = sh_get_u32(in);
        group.site = get_site(reader);
        sh_image_require(in, group.clones || shoal_is_null(group.source), "a spawn is damaged");
        have_memory(reader, sh_push(writer->heap, writer->groups, group));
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

static void read_staged(const writer_reader *reader, sh_group *group) {
    sh_image_reader *in = reader->in;
    sh_image_require(in, group->count > 0, "a spawn is damaged");
    reader->writer->open_group = group;
    for (uint32_t count, columns = 0; (count = sh_get_u32(in)); columns++) {
        uint32_t first = sh_get_u32(in);
        sh_image_type *type;
        sh_shape shape = read_shape(reader, &type);
        if (!sh_image_require(in,
                              (uint64_t)first + count <= group->count &&
                                  columns < SHOAL_MAX_COMPONENTS && shape.form == SH_ON_ENTITY &&
                                  shape.verb <= SH_SET && !shape.fault &&
                                  shape.count == (shape.verb != SH_ADD),
                              "a spawn's column is damaged"))
            return;
        /* A type that has since become shared or a buffer has been reported as dropped. */
        if (!type || type->now->id < SH_BUILT_IN_TYPES || sh_is_shared(type->now) ||
            sh_is_buffer(type->now)) {
            sh_get_array(in, type && shape.count ? count : 0, type ? type->saved->size : 0);
            continue;
        }
        sh_staged *staged = sh_add_staged(reader->writer, shape, 0);
        if (!have_memory(reader, staged != NULL) || !staged)
            return;
        staged->first = first, staged->end = first + count;
        if (shape.count)
            read_values(reader, type, count, &staged->values);
    }
}

static void read_writer(writer_reader *reader) {
    sh_image_reader *in = reader->in;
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
    read_shapes(reader);
    read_commands(reader);
    read_spawns(reader);
    sh_for (sh_group, group, writer->groups)
        read_staged(reader, group);
    sh_image_require(in, writer->ordinals + writer->commands.count <= SHOAL_MAX_COMMANDS,
                     "it has too many commands");
}

void sh_read_buffer(sh_image_reader *in, shoal_command_buffer *buffer, sh_tally *tally,
                    sh_strings *strings) {
    uint64_t next_serial = buffer->desk->next_serial;
    buffer->lost_writer = sh_get_u32(in) != 0;
    for (uint32_t kind; (kind = sh_get_u32(in));) {
        if (!sh_image_require(in, kind <= 2 && !buffer->main.open, "a command buffer is damaged"))
            break;
        sh_section *section =
            kind == 1
                ? sh_buffer_open_section(
                      buffer, (sh_section){.count = 1, .system = buffer->owner, .tally = tally})
                : NULL;
        writer_reader reader = {in,
                                kind == 2 ? sh_buffer_main_writer(buffer, buffer->owner, tally)
                                : section ? sh_section_writer(section, 0)
                                          : NULL,
                                strings, NULL};
        if (!reader.writer) {
            sh_image_run_short(in, SHOAL_ERROR_OUT_OF_MEMORY);
            break;
        }
        read_writer(&reader);
        if (section) {
            /* An image does not say which sections were once the main thread's. */
            reader.writer->earlier = buffer->main.earlier;
            buffer->main.earlier = reader.writer;
        }
    }
    buffer->desk->next_serial = next_serial; /* The writers have brought their own. */
}

/* Resolutions. */

enum { RANGE_BYTES = 2 * sizeof(uint64_t) };

void sh_write_resolutions(sh_image_writer *out, const sh_queue *queue) {
    sh_put_u32(out, (uint32_t)queue->resolutions.count);
    sh_for (const sh_resolution, resolution, queue->resolutions) {
        sh_put_u64(out, resolution->base);
        sh_put_u64(out, resolution->count);
    }
    sh_for (const sh_resolution, resolution, queue->resolutions)
        sh_put_bytes(out, queue->resolved.items + resolution->first,
                     resolution->count * sizeof(shoal_entity));
}

sh_resolutions_image sh_read_resolutions(sh_image_reader *in, sh_queue *queue) {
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
