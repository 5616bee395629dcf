/* The world as JSON Lines. */
#include "shoal/scene.h"
#include "support/field.h"
#include "support/file.h"

#include <inttypes.h>

typedef struct dumper {
    shoal_world *world;
    FILE *file;
} dumper;

static void put_entity(FILE *file, shoal_entity entity) {
    if (shoal_is_null(entity))
        fputs("null", file);
    else
        fprintf(file, "\"%s\"", shoal_entity_label(entity).text);
}

static void put_field_element(FILE *file, const shoal_field *field, const char *value,
                              size_t index) {
    double number = shoal_field_number(field, value, index);
    uint64_t bits = 0;
    memcpy(&bits, value + field->offset + index * field->element_size, field->element_size);
    for (size_t i = 0; field->choices && field->choices[i]; i++)
        if (i == bits) {
            put_json_string(file, field->choices[i], SIZE_MAX);
            return;
        }
    if (traits_of_field(field).is_reference)
        put_entity(file, (shoal_entity){bits});
    else if (field->kind == SHOAL_FIELD_BOOL)
        fputs(bits ? "true" : "false", file);
    else if (field->kind == SHOAL_FIELD_I64)
        fprintf(file, "%" PRId64, (int64_t)bits);
    else if (field->kind == SHOAL_FIELD_U64)
        fprintf(file, "%" PRIu64, bits);
    else
        put_json_number(file, number, field->kind == SHOAL_FIELD_F32 ? 9 : 17);
}

static void put_field(FILE *file, const shoal_field *field, const char *value) {
    if (field->kind == SHOAL_FIELD_TEXT) {
        put_json_string(file, value + field->offset, field->count);
        return;
    }
    for (size_t i = 0; i < field->count; i++) {
        fputs(i ? "," : field->count > 1 ? "[" : "", file);
        put_field_element(file, field, value, i);
    }
    fputs(field->count > 1 ? "]" : "", file);
}

/* Leaves the object open. */
static void put_fields(FILE *file, const shoal_type_info *type, const char *value) {
    fputc('{', file);
    for (uint32_t i = 0; i < type->field_count; i++) {
        fputs(i ? "," : "", file);
        put_json_string(file, type->fields[i]->name, SIZE_MAX);
        fputc(':', file);
        put_field(file, type->fields[i], value);
    }
}

/* An asset's contents would drown the rest, so they are only counted. */
static void put_buffer(const dumper *dump, shoal_entity entity, const shoal_type_info *type) {
    shoal_buffer buffer = shoal_buffer_at(dump->world, entity, type->type, false, NULL);
    const char *items = shoal_items_at(&buffer, type->type, NULL);
    fprintf(dump->file, "{\"count\":%lu", (unsigned long)buffer.count);
    if (shoal_has(dump->world, entity, shoal_asset))
        return;
    fputs(",\"items\":[", dump->file);
    for (size_t i = 0; i < buffer.count; i++) {
        fputs(i ? "," : "", dump->file);
        put_fields(dump->file, type, items + i * type->type->size);
        fputc('}', dump->file);
    }
    fputc(']', dump->file);
}

static void put_component(const dumper *dump, shoal_entity entity, const shoal_type_info *type) {
    put_json_string(dump->file, type->type->name, SIZE_MAX);
    fputc(':', dump->file);
    if (type->kinds & SHOAL_KIND_BUFFER)
        put_buffer(dump, entity, type);
    else
        put_fields(dump->file, type,
                   type->field_count ? shoal_get_at(dump->world, entity, type->type, NULL) : NULL);
    if (!shoal_is_enabled_at(dump->world, entity, type->type, NULL))
        fputs(type->field_count ? ",\"enabled\":false" : "\"enabled\":false", dump->file);
    fputc('}', dump->file);
}

static bool has_own_key(const shoal_type_info *type) {
    static const char *const names[] = {"shoal_name", "shoal_parent", "shoal_prefab",
                                        "shoal_local_to_world"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(type->type->name, names[i]) == 0)
            return true;
    return false;
}

static void put_line(const dumper *dump, shoal_entity entity) {
    FILE *file = dump->file;
    const shoal_name *name = shoal_get(dump->world, entity, shoal_name);
    const shoal_local_to_world *matrix = shoal_get(dump->world, entity, shoal_local_to_world);
    fprintf(file, "{\"entity\":\"%s\",\"name\":%s", shoal_entity_label(entity).text,
            name ? "" : "null");
    if (name)
        put_json_string(file, name->text, sizeof name->text);
    fputs(",\"parent\":", file);
    put_entity(file, shoal_parent_of(dump->world, entity));
    fprintf(file, ",\"prefab\":%s,\"matrix\":%s",
            shoal_has(dump->world, entity, shoal_prefab) ? "true" : "false", matrix ? "" : "null");
    if (matrix)
        put_field(file, shoal_register(dump->world, shoal_local_to_world)->fields[0],
                  (const char *)matrix);
    fputs(",\"components\":{", file);
    const shoal_type_info *type;
    for (size_t i = 0, written = 0; (type = shoal_component_by_index(dump->world, entity, i)); i++)
        if (!has_own_key(type) && !(type->kinds & SHOAL_KIND_LOCAL)) {
            fputs(written++ ? "," : "", file);
            put_component(dump, entity, type);
        }
    fputs("}}\n", file);
}

static void dump_batch(shoal_batch *batch) {
    const dumper *dump = shoal_batch_data(batch);
    for (size_t i = 0; i < shoal_batch_count(batch) && !ferror(dump->file); i++)
        put_line(dump, shoal_batch_entities(batch)[i]);
}

shoal_status shoal_world_dump(shoal_world *world, const char *path) {
    shoal_status status = shoal_wait_all(world);
    if (status || !path)
        return status ? status : shoal_report(world, SHOAL_ERROR_ARGUMENT, "the dump needs a path");
    dumper dump = {world, open_to_write(path)};
    if (!dump.file)
        return shoal_report(world, SHOAL_ERROR_FILE, "cannot write %s: %s", path, strerror(errno));
    status =
        shoal_each(world, &(shoal_job_desc){.run = dump_batch,
                                            .query = SHOAL_QUERY(SHOAL_OPTIONAL(shoal_prefab),
                                                                 SHOAL_OPTIONAL(shoal_disabled)),
                                            .data = &dump});
    bool failed = ferror(dump.file);
    if (fclose(dump.file) || failed)
        return shoal_report(world, SHOAL_ERROR_FILE, "cannot write %s: %s", path, strerror(errno));
    return status;
}
