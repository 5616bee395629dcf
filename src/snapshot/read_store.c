#include "snapshot/store_image.h"

#include "store/archetype.h"
#include "store/chunk.h"
#include "store/hierarchy.h"

/* A slot retires after a billion lives, so no world lasts long enough to have more. */
enum { MOST_RETIRED = 1 << 24 };

typedef struct column_image {
    sh_image_type *type;
    const char *versions, *switches, *heads, *values; /* Null where it has none. */
    sh_block *blocks;
    bool dropped;
} column_image;

typedef struct sh_table_image {
    sh_archetype *archetype; /* Null if its entities had nothing left but to die. */
    uint32_t first_row, rows, column_count;
    const char *entities, *versions;
    column_image *columns;
} sh_table_image;

/* These two are checked here and not left to the validator: which columns are kept depends on the
 * types of the world that reads them. */
static const char *get_versions(sh_image_input *in, const sh_store_image *image, uint32_t rows) {
    size_t bands = sh_divide_up(rows, SH_BAND_ROWS);
    const char *versions = sh_get_array(in, bands, sizeof(uint64_t));
    for (size_t i = 0; versions && i < bands; i++)
        sh_image_require(in, sh_load64(versions + i * sizeof(uint64_t)) <= image->version,
                         "a change version is damaged");
    return versions;
}

static const char *get_switches(sh_image_input *in, uint32_t rows) {
    const char *switches = sh_get_array(in, rows, 1);
    for (size_t i = 0; switches && !in->trusted && i < rows; i++)
        sh_image_require(in, (unsigned char)switches[i] <= 1, "a switch is damaged");
    return switches;
}

static void read_column(sh_image_input *in, const sh_store_image *image, uint32_t rows,
                        column_image *column) {
    column->type = sh_get_type(in);
    if (!column->type) {
        sh_image_fail(in, "a column has no type");
        return;
    }
    const sh_type *saved = column->type->saved;
    if (saved->stride || sh_is_enableable(saved))
        column->versions = get_versions(in, image, rows);
    if (sh_is_enableable(saved))
        column->switches = get_switches(in, rows);
    column->heads = sh_get_array(in, rows, sh_head_size(saved));
    uint64_t count = sh_count_items(saved, column->heads, rows);
    if (sh_image_require(in, count <= SIZE_MAX, "it ends too soon"))
        column->values = sh_get_array(in, (size_t)count, saved->size);
}

static sh_heads heads_from(const column_image *column, size_t row) {
    size_t size = sh_head_size(column->type->saved);
    return (sh_heads){column->heads + row * size, size};
}

static void reserve_column(sh_image_input *in, uint32_t rows, column_image *column) {
    shoal_status status = sh_reserve_blocks(in->store, column->type->now, heads_from(column, 0),
                                            rows, &column->blocks);
    if (status)
        sh_image_run_short(in, status);
}

static bool has_values(const column_image *column) {
    return !column->dropped && !column->type->drops_values;
}

/* Works out the archetype from the types as they are now. */
static void place_table(sh_image_input *in, sh_table_image *table) {
    bool destroyed = false;
    for (uint32_t i = 0; i < table->column_count; i++)
        destroyed |= table->columns[i].type->now->id == SH_DESTROYED;
    sh_recipe recipe;
    sh_recipe_from(&recipe, NULL);
    for (column_image *column = table->columns; column < table->columns + table->column_count;
         column++) {
        sh_type *type = column->type->now;
        for (uint32_t i = 0; i < recipe.count; i++)
            column->dropped |= recipe.items[i].type == type;
        column->dropped |=
            destroyed && type->id != SH_DESTROYED && !(type->kinds & SHOAL_KIND_CLEANUP);
        char *shared =
            sh_is_shared(type) && has_values(column) ? sh_image_scratch(in, 1, type->size) : NULL;
        if (shared)
            sh_convert_values(column->type, shared, column->values, 1);
        if (!column->dropped)
            sh_recipe_add(&recipe, type, shared);
        if (has_values(column))
            reserve_column(in, table->rows, column);
    }
    if (in->status || (destroyed && recipe.count == 1))
        return;
    shoal_status status = sh_archetype_for(in->store, &recipe, &table->archetype);
    if (status || !sh_store_touch(in->store, table->archetype)) {
        sh_image_run_short(in, status ? status : SHOAL_ERROR_OUT_OF_MEMORY);
        return;
    }
    table->first_row = table->archetype->arriving;
    table->archetype->arriving += table->rows;
}

/* Unlike other arrays, it gives those that are there even if the rest are not. */
static const char *get_handles(sh_image_input *in, uint32_t count, uint32_t *present) {
    const char *handles = in->at;
    *present = (uint32_t)sh_image_present(in, count, sizeof(shoal_entity));
    sh_get_array(in, count, sizeof(shoal_entity));
    return handles;
}

static void read_table(sh_image_input *in, sh_store_image *image, sh_table_image *table) {
    *table = (sh_table_image){0};
    uint32_t rows = sh_get_count(in, sizeof(shoal_entity)), columns = sh_get_u32(in);
    if (rows > in->store->max_entities - image->entity_count)
        sh_image_run_short(in, SHOAL_ERROR_LIMIT);
    if (!sh_image_require(in, rows && columns <= SHOAL_MAX_COMPONENTS + 1, "a table is damaged"))
        return;
    image->entity_count += rows;
    table->entities = get_handles(in, rows, &table->rows);
    table->versions = get_versions(in, image, table->rows);
    table->columns = sh_image_scratch(in, columns, sizeof(column_image));
    while (table->column_count < columns && !in->status) {
        table->columns[table->column_count] = (column_image){0};
        read_column(in, image, table->rows, &table->columns[table->column_count++]);
    }
    if (!in->status)
        place_table(in, table);
}

/* Only a child has siblings, and it always has a previous one, if only itself. */
static void check_ties(sh_image_input *in, const char *page) {
    bool sound = true;
    for (size_t i = 0; i < SH_TIE_PAGE; i++) {
        sh_ties ties;
        memcpy(&ties, page + i * sizeof ties, sizeof ties);
        sound &= (ties.parent | ties.first | ties.next | ties.previous) <= INT32_MAX;
        sound &= ties.parent ? ties.previous && ties.previous != ties.parent
                             : !(ties.next | ties.previous);
    }
    sh_image_require(in, sound, "its hierarchy is damaged");
}

static void read_tie_pages(sh_image_input *in, sh_store_image *image) {
    uint32_t count = sh_get_count(in, sizeof(uint32_t));
    sh_image_require(in, count <= INT32_MAX / SH_TIE_PAGE, "it has too many ties");
    image->pages = sh_image_scratch(in, count, sizeof(char *));
    for (; image->page_count < count && !in->status; image->page_count++) {
        const char *page = sh_get_u32(in) ? sh_get_array(in, SH_TIE_PAGE, sizeof(sh_ties)) : NULL;
        image->pages[image->page_count] = page;
        if (page && !in->trusted)
            check_ties(in, page);
        if (page && !sh_reserve_ties(in->store, image->page_count * SH_TIE_PAGE))
            sh_image_run_short(in, SHOAL_ERROR_OUT_OF_MEMORY);
    }
}

/* Marks for a range of slots, to find one that is listed twice. It may be empty. */
typedef struct slot_window {
    uint64_t first, count;
    uint8_t *marks;
    uint32_t highest; /* Of all the slots that were seen, inside it or not. */
} slot_window;

static void check_handle_list(sh_image_input *in, const sh_store_image *image, slot_window *window,
                              const char *handles, size_t count) {
    for (size_t i = 0; i < count && !in->status; i++) {
        shoal_entity entity = {sh_load64(handles + i * sizeof entity)};
        sh_image_require(in,
                         sh_slot(entity) && sh_slot(entity) < image->slot_count &&
                             sh_generation(entity) && sh_generation(entity) <= SH_LAST_GENERATION,
                         "an entity's handle is damaged");
        window->highest = SH_MAX(window->highest, sh_slot(entity));
        uint64_t at = sh_slot(entity) - window->first;
        if (at >= window->count)
            continue;
        sh_image_require(in, !(window->marks[at / 8] >> at % 8 & 1), "a slot is listed twice");
        window->marks[at / 8] |= (uint8_t)(1 << at % 8);
    }
}

/* Enough to make committing safe. The validator sees to the rest. */
static void check_handles(sh_image_input *in, const sh_store_image *image, slot_window *window) {
    check_handle_list(in, image, window, image->free, image->free_count);
    for (uint32_t i = 0; i < image->table_count; i++)
        check_handle_list(in, image, window, image->tables[i].entities, image->tables[i].rows);
}

/* Handles that repeat pack to nearly nothing, so a beginning is searched for them. The marks take
 * about as much memory as the handles, at the price of a pass for each range of slots. */
static void judge_handles_so_far(sh_image_input *in, sh_store_image *image) {
    size_t bytes = 4096 + image->free_count * sizeof(shoal_entity);
    for (uint32_t i = 0; i < image->table_count; i++)
        bytes += image->tables[i].rows * sizeof(shoal_entity);
    in->status = SHOAL_OK;
    image->slot_count = INT32_MAX; /* The real number is not known yet. */
    slot_window window = {.count = (uint64_t)8 * bytes, .marks = sh_image_scratch(in, bytes, 1)};
    for (; !in->status && window.first <= window.highest; window.first += window.count) {
        memset(window.marks, 0, bytes);
        check_handles(in, image, &window);
    }
    if (!in->status)
        in->status = SH_IMAGE_CUT_SHORT;
}

static shoal_status reserve_store(sh_store *store, const sh_store_image *image) {
    size_t freed = image->free_count;
    for (uint32_t i = 0; i < image->table_count; i++)
        freed += image->tables[i].archetype ? 0 : image->tables[i].rows;
    SH_TRY(sh_reserve_records(store, image->slot_count));
    SH_TRY(sh_reserve_free(store, freed));
    sh_for (sh_archetype *, archetype, store->archetypes)
        if ((*archetype)->count && !sh_store_touch(store, *archetype))
            return SHOAL_ERROR_OUT_OF_MEMORY;
    sh_for (sh_archetype *, archetype, store->touched)
        SH_TRY(sh_reserve_rows(store, *archetype, (*archetype)->arriving, 0));
    return SHOAL_OK;
}

void sh_read_store(sh_image_input *in, sh_store_image *image) {
    image->version = sh_get_u64(in);
    sh_image_require(in, image->version && image->version < INT64_MAX, "its counts are damaged");
    uint32_t free_count = sh_get_u32(in);
    image->free = get_handles(in, free_count, &image->free_count);
    image->retired_count = sh_get_u32(in);
    sh_image_require(in, image->retired_count <= MOST_RETIRED, "its counts are damaged");
    sh_get_array(in, image->retired_count, 1);
    read_tie_pages(in, image);
    uint32_t tables = sh_get_count(in, 3 * sizeof(uint64_t));
    image->tables = sh_image_scratch(in, tables, sizeof(sh_table_image));
    while (image->table_count < tables && !in->status)
        read_table(in, image, &image->tables[image->table_count++]);

    if (in->status == SH_IMAGE_CUT_SHORT)
        judge_handles_so_far(in, image);
    uint64_t slots = (uint64_t)1 + image->entity_count + image->free_count + image->retired_count;
    sh_image_require(in, slots <= INT32_MAX, "its counts are damaged");
    image->slot_count = (uint32_t)slots;
    if (!in->trusted)
        check_handles(in, image, &(slot_window){0});
    shoal_status status = in->status ? SHOAL_OK : reserve_store(in->store, image);
    if (status)
        sh_image_run_short(in, status);
}

/* The second pass. */

/* Consecutive rows of a table that land in one chunk. */
typedef struct table_piece {
    const sh_chunk *chunk;
    uint32_t row;   /* In the chunk. */
    uint32_t first; /* In the table. */
    uint32_t count;
} table_piece;

/* Moves the column's values along as it uses them. */
static void commit_items(void *context, const sh_type *type, sh_items items) {
    column_image *saved = context;
    (void)type;
    sh_convert_values(saved->type, items.first, saved->values, items.count);
    saved->values += (size_t)items.count * saved->type->saved->size;
}

static void commit_column(column_image *saved, const sh_column *column, table_piece piece) {
    sh_cells cells = {piece.chunk, column, piece.row, piece.count};
    sh_source source = {.switches = (const bool *)saved->switches, .switch_stride = 1};
    source = sh_source_after(source, piece.first);
    if (!has_values(saved)) {
        sh_copy_values(cells, source, NULL);
        return;
    }
    sh_copy_switches(cells, source);
    sh_construct_values(cells, heads_from(saved, piece.first),
                        saved->blocks ? saved->blocks + piece.first : NULL);
    sh_visit_items(cells, commit_items, saved);
}

static void commit_versions(const char *versions, uint32_t slot, table_piece piece) {
    for (uint32_t row = 0; row < piece.count; row += SH_BAND_ROWS)
        sh_stamps(piece.chunk, row)[slot].version =
            sh_load64(versions + (piece.first + row) / SH_BAND_ROWS * sizeof(uint64_t));
}

static void commit_piece(sh_store *store, const sh_table_image *table, table_piece piece,
                         sh_location first) {
    shoal_entity *entities = sh_entities(piece.chunk) + piece.row;
    const char *saved = table->entities + piece.first * sizeof(shoal_entity);
    sh_record *records = store->records.items;
    for (uint32_t i = 0; i < piece.count; i++) {
        shoal_entity entity = entities[i] = (shoal_entity){sh_load64(saved + i * sizeof entity)};
        records[sh_slot(entity)] = (sh_record){sh_generation(entity), first + i};
    }
    /* Where two tables have become one archetype, the second counts as changed. */
    bool keeps_versions = table->first_row == 0;
    if (keeps_versions)
        commit_versions(table->versions, 0, piece);
    for (column_image *column = table->columns; column < table->columns + table->column_count;
         column++) {
        if (column->dropped)
            continue;
        const sh_column *target = sh_find_column(table->archetype, column->type->now);
        commit_column(column, target, piece);
        if (keeps_versions && column->versions && target->version)
            commit_versions(column->versions, target->version, piece);
    }
}

static void commit_table(sh_store *store, const sh_table_image *table) {
    sh_archetype *archetype = table->archetype;
    if (!archetype) {
        for (uint32_t i = 0; i < table->rows; i++) {
            shoal_entity entity = {sh_load64(table->entities + i * sizeof entity)};
            store->records.items[sh_slot(entity)] = (sh_record){SH_NO_GENERATION, SH_NOWHERE};
            if (sh_generation(entity) < SH_LAST_GENERATION)
                store->free.items[store->free.count++] =
                    sh_handle(sh_slot(entity), sh_generation(entity) + 1);
        }
        return;
    }
    archetype->count += table->rows;
    store->entity_count += table->rows;
    sh_stamp_rows(store, archetype, table->first_row, archetype->count);
    for (table_piece piece = {0}; piece.first < table->rows; piece.first += piece.count) {
        sh_location first = sh_row_location(archetype, table->first_row + piece.first);
        piece.chunk = sh_chunk_at(store, first);
        piece.row = sh_row(first);
        piece.count = SH_MIN(table->rows - piece.first, SH_CHUNK_ROWS - piece.row);
        commit_piece(store, table, piece, first);
    }
}

void sh_commit_store(sh_store *store, const sh_store_image *image, bool trusted) {
    const sh_record dead = {SH_NO_GENERATION, SH_NOWHERE};
    sh_store_drop_rows(store);
    store->now = (sh_when){image->version, store->now.moment + 1};
    store->records.count = image->slot_count;
    store->free.count = image->free_count;
    sh_copy(store->free.items, image->free, image->free_count * sizeof(shoal_entity));
    if (image->retired_count || !trusted)
        sh_fill((char *)store->records.items, &dead, sizeof dead, image->slot_count);
    else
        sh_for (shoal_entity, entity, store->free)
            store->records.items[sh_slot(*entity)] = dead;

    for (size_t i = 0; i < store->tie_pages.count; i++) {
        sh_ties *page = store->tie_pages.items[i];
        if (i < image->page_count && image->pages[i])
            memcpy(page, image->pages[i], SH_TIE_PAGE * sizeof *page);
        else if (page)
            memset(page, 0, SH_TIE_PAGE * sizeof *page);
    }
    for (uint32_t i = 0; i < image->table_count; i++)
        commit_table(store, &image->tables[i]);
    store->now.moment++; /* The stamps of the last one hold older versions. */
}
