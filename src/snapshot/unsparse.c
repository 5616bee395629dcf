/* Migrating a sparse type to a column. Each table of the image is split into the rows that have the
 * type and those that do not, so the rest of reading finds what a newer save would hold. */
#include "snapshot/store_image.h"

/* Copies the listed elements of an array, which may be null, into scratch. */
static const char *gather_elements(sh_image_input *in, const char *array, size_t size,
                                   const uint32_t *rows, uint32_t count) {
    char *copy = array ? sh_image_scratch(in, count, size) : NULL;
    for (size_t i = 0; copy && i < count; i++)
        sh_copy(copy + i * size, array + rows[i] * size, size);
    return copy;
}

/* For values that have any number of items each. The rows ascend. */
static const char *gather_items(sh_image_input *in, const sh_column_image *column,
                                uint32_t total_rows, const uint32_t *rows, uint32_t count) {
    const sh_type *type = column->type->saved;
    char *copy =
        sh_image_scratch(in, (size_t)sh_count_items(type, column->heads, total_rows), type->size);
    size_t from = 0, to = 0;
    for (uint32_t row = 0, next = 0; copy && next < count; row++) {
        size_t size =
            (size_t)sh_count_items(type, sh_saved_heads(column, row).first, 1) * type->size;
        if (row == rows[next]) {
            sh_copy(copy + to, column->values + from, size);
            to += size;
            next++;
        }
        from += size;
    }
    return copy;
}

/* It has no versions, so it will count as changed. */
static sh_column_image gather_column(sh_image_input *in, const sh_column_image *column,
                                     uint32_t total_rows, const uint32_t *rows, uint32_t count) {
    const sh_type *type = column->type->saved;
    sh_column_image part = {.type = column->type, .values = column->values};
    part.switches = gather_elements(in, column->switches, 1, rows, count);
    part.heads = gather_elements(in, column->heads, sh_head_size(type), rows, count);
    if (!sh_is_flat(type))
        part.values = gather_items(in, column, total_rows, rows, count);
    else if (!sh_is_shared(type))
        part.values = gather_elements(in, column->values, type->size, rows, count);
    return part;
}

/* It has room for one more column. */
static sh_table_image gather_table(sh_image_input *in, const sh_table_image *table,
                                   const uint32_t *rows, uint32_t count) {
    sh_table_image part = {.rows = count};
    part.entities = gather_elements(in, table->entities, sizeof(shoal_entity), rows, count);
    part.columns = sh_image_scratch(in, (size_t)table->column_count + 1, sizeof(sh_column_image));
    for (; part.column_count < table->column_count && !in->status; part.column_count++)
        part.columns[part.column_count] =
            gather_column(in, &table->columns[part.column_count], table->rows, rows, count);
    return part;
}

/* `members` has for each slot one more than its row in the set, or zero. Returns the rows found. */
static uint32_t split_table(sh_image_input *in, sh_store_image *image, size_t index,
                            const sh_table_image *set, const uint32_t *members) {
    sh_table_image table = image->tables.items[index];
    uint32_t *with = sh_image_scratch(in, table.rows, 3 * sizeof(uint32_t)), count = 0;
    if (!with)
        return 0;
    uint32_t *in_set = with + table.rows, *without = in_set + table.rows;
    for (uint32_t row = 0; row < table.rows; row++) {
        uint32_t member = members[sh_slot(sh_saved_entity(&table, row))];
        if (member) {
            with[count] = row;
            in_set[count++] = member - 1;
        } else {
            without[row - count] = row;
        }
    }
    if (!count)
        return 0;
    sh_table_image part = gather_table(in, &table, with, count);
    if (in->status)
        return 0;
    part.columns[part.column_count++] = gather_column(in, set->columns, set->rows, in_set, count);
    image->tables.items[index] = part;
    if (count < table.rows &&
        !sh_scratch_push(in->store, image->tables,
                         gather_table(in, &table, without, table.rows - count)))
        sh_image_run_short(in, SHOAL_ERROR_OUT_OF_MEMORY);
    return count;
}

void sh_turn_set_into_columns(sh_image_input *in, sh_store_image *image,
                              const sh_table_image *set) {
    uint32_t *members = sh_image_scratch(in, image->slot_count, sizeof *members);
    if (!members)
        return;
    memset(members, 0, image->slot_count * sizeof *members);
    for (uint32_t row = 0; row < set->rows; row++)
        members[sh_slot(sh_saved_entity(set, row))] = row + 1;
    size_t found = 0;
    for (size_t i = 0, count = image->tables.count; i < count && !in->status; i++)
        found += split_table(in, image, i, set, members);
    sh_image_require(in, found == set->rows, "a sparse type's table is damaged");
}
