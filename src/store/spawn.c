#include "store/spawn.h"

#include "shoal/entity.h"
#include "store/chunk.h"

enum { TASK_ENTITIES = 2048, SPAWN_COST = 15 };

/* The share of some copies that one thread fills at a time. */
typedef struct sh_fill_task {
    const sh_copies *copies;
    uint32_t first, count;
} sh_fill_task;

static sh_archetype *archetype_of_node(const sh_copies *copies, uint32_t node) {
    return node ? copies->blueprint->nodes[node].archetype : copies->root;
}

static size_t copies_per_task(const sh_copies *copies) {
    return SH_MAX(TASK_ENTITIES / copies->blueprint->node_count, 1);
}

shoal_status sh_spawn_add(sh_spawn *spawn, sh_copies request) {
    sh_store *store = spawn->store;
    uint32_t nodes = request.blueprint->node_count;
    size_t room =
        store->max_entities - SH_MIN(store->entity_count + spawn->total, store->max_entities);
    if (request.count > room / nodes)
        return SHOAL_ERROR_LIMIT;
    sh_copies *copies = sh_scratch(store, 1, sizeof *copies + nodes * sizeof(uint32_t));
    if (!copies)
        return SHOAL_ERROR_OUT_OF_MEMORY;
    *copies = request;
    copies->first_number = spawn->total;
    copies->first_rows = (uint32_t *)(copies + 1);
    for (uint32_t node = 0; node < nodes; node++) {
        sh_archetype *archetype = archetype_of_node(copies, node);
        if (!sh_store_touch(store, archetype))
            return SHOAL_ERROR_OUT_OF_MEMORY;
        copies->first_rows[node] = archetype->count + archetype->arriving;
        archetype->arriving += (uint32_t)copies->count;
    }
    *(spawn->last ? &spawn->last->next : &spawn->first) = copies;
    spawn->last = copies;
    spawn->total += copies->count * nodes;
    spawn->task_count += sh_divide_up(copies->count, copies_per_task(copies));
    return SHOAL_OK;
}

/* Reserving. */

static shoal_status take_spills_of_node(sh_store *store, const sh_node *node, sh_buffer *spills) {
    const sh_chunk *chunk = sh_chunk_at(store, node->source);
    sh_for_columns (column, node->archetype) {
        if (!sh_is_buffer(column->type))
            continue;
        const sh_column *source = sh_find_column(chunk->archetype, column->type);
        uint32_t count = sh_buffer_at(chunk, source, sh_row(node->source))->count;
        if (count > column->type->inline_items)
            SH_TRY(sh_buffer_spare(store->heap, column->type, count, spills++));
    }
    return SHOAL_OK;
}

static shoal_status take_spills(sh_store *store, sh_copies *copies) {
    const sh_blueprint *blueprint = copies->blueprint;
    size_t per_copy = blueprint->spill_count * sizeof(sh_buffer);
    copies->spills = sh_scratch(store, copies->count, per_copy);
    if (!copies->spills)
        return SHOAL_ERROR_OUT_OF_MEMORY;
    memset(copies->spills, 0, copies->count * per_copy);
    for (size_t copy = 0; copy < copies->count; copy++)
        for (uint32_t i = 0; i < blueprint->node_count; i++) {
            const sh_node *node = &blueprint->nodes[i];
            SH_TRY(take_spills_of_node(
                store, node, copies->spills + copy * blueprint->spill_count + node->first_spill));
        }
    return SHOAL_OK;
}

static shoal_status reserve_copies(sh_spawn *spawn, sh_copies *copies) {
    size_t step = copies_per_task(copies), nodes = copies->blueprint->node_count;
    for (size_t first = 0; first < copies->count; first += step)
        spawn->tasks[spawn->task_count++] =
            (sh_fill_task){copies, (uint32_t)first, (uint32_t)SH_MIN(step, copies->count - first)};

    size_t end = nodes > 1 ? copies->first_number + copies->count * nodes : 0;
    for (size_t number = copies->first_number, last_page = SIZE_MAX; number < end; number++) {
        uint32_t slot = sh_slot(sh_spawn_handle(spawn, number));
        if (slot / SH_TIE_PAGE != last_page && !sh_reserve_ties(spawn->store, slot))
            return SHOAL_ERROR_OUT_OF_MEMORY;
        last_page = slot / SH_TIE_PAGE;
    }
    return copies->blueprint->spill_count ? take_spills(spawn->store, copies) : SHOAL_OK;
}

shoal_status sh_spawn_reserve(sh_spawn *spawn) {
    sh_store *store = spawn->store;
    spawn->reused_count = SH_MIN(spawn->total, store->free.count);
    if (spawn->reused_count)
        spawn->reused = store->free.items + (store->free.count - spawn->reused_count);
    spawn->first_fresh_slot = store->records.count;
    SH_TRY(sh_reserve_records(store, store->records.count + spawn->total - spawn->reused_count));
    sh_for (sh_archetype *, archetype, store->touched)
        SH_TRY(sh_reserve_rows(store, *archetype,
                               (size_t)(*archetype)->count + (*archetype)->arriving, 0));
    spawn->tasks = sh_scratch(store, spawn->task_count, sizeof(sh_fill_task));
    if (!spawn->tasks)
        return SHOAL_ERROR_OUT_OF_MEMORY;
    spawn->task_count = 0;

    shoal_status status = SHOAL_OK;
    for (sh_copies *copies = spawn->first; copies && !status; copies = copies->next)
        status = reserve_copies(spawn, copies);
    for (sh_copies *copies = spawn->first; copies && status; copies = copies->next)
        for (size_t i = 0; copies->spills && i < copies->count * copies->blueprint->spill_count;
             i++)
            sh_buffer_free(store->heap, &copies->spills[i]);
    return status;
}

/* Filling. */

/* Consecutive copies of one node, which land in one chunk. */
typedef struct node_rows {
    const sh_spawn *spawn;
    const sh_copies *copies;
    uint32_t node, first_copy, count;
    sh_location to;
} node_rows;

static shoal_entity clone_of(const node_rows *rows, uint32_t copy, uint32_t node) {
    size_t nodes = rows->copies->blueprint->node_count;
    return sh_spawn_handle(rows->spawn,
                           rows->copies->first_number + (rows->first_copy + copy) * nodes + node);
}

static void fill_entities(node_rows rows) {
    sh_store *store = rows.spawn->store;
    sh_spawn spawn = *rows.spawn; /* A copy, which the stores below cannot alias. */
    shoal_entity *entities = sh_entities(sh_chunk_at(store, rows.to)) + sh_row(rows.to);
    sh_record *records = store->records.items;
    size_t nodes = rows.copies->blueprint->node_count;
    size_t number = rows.copies->first_number + rows.first_copy * nodes + rows.node;
    for (uint32_t i = 0; i < rows.count; i++, number += nodes) {
        shoal_entity entity = sh_spawn_handle(&spawn, number);
        entities[i] = entity;
        records[sh_slot(entity)] = (sh_record){sh_generation(entity), rows.to + i};
    }
}

static uint32_t tied_slot(const node_rows *rows, uint32_t copy, uint32_t tie) {
    return tie ? sh_slot(clone_of(rows, copy, tie - 1)) : 0;
}

static void fill_ties(const node_rows *rows) {
    sh_ties ties = rows->copies->blueprint->nodes[rows->node].ties;
    for (uint32_t i = 0; i < rows->count; i++)
        *sh_ties_at(rows->spawn->store, tied_slot(rows, i, rows->node + 1)) =
            (sh_ties){tied_slot(rows, i, ties.parent), tied_slot(rows, i, ties.first),
                      tied_slot(rows, i, ties.next), tied_slot(rows, i, ties.previous)};
}

/* Points the references of `count` values, `stride` apart, into their own copies. */
static void remap(const node_rows *rows, const sh_type *type, const char *source, char *values,
                  size_t stride, uint32_t first_copy, uint32_t count) {
    for (uint32_t r = 0; r < type->reference_count; r++) {
        sh_reference reference = type->references[r];
        shoal_entity target = {sh_load64(source + reference.offset)};
        uint32_t node = reference.follows
                            ? sh_blueprint_node(rows->spawn->store, rows->copies->blueprint, target)
                            : SH_ABSENT;
        for (uint32_t i = 0; node != SH_ABSENT && i < count; i++)
            sh_store64(values + i * stride + reference.offset,
                       clone_of(rows, first_copy + i, node).bits);
    }
}

/* Returns whether the copies took a spill each. */
static bool fill_buffers(const node_rows *rows, const sh_type *type, char *cells, sh_buffer *source,
                         uint32_t spill) {
    bool spills = source->count > type->inline_items;
    size_t per_copy = rows->copies->blueprint->spill_count;
    const char *items = sh_buffer_items(type, source);
    for (uint32_t i = 0; i < rows->count; i++) {
        sh_buffer *buffer = (sh_buffer *)(void *)(cells + (size_t)i * type->stride);
        *buffer = spills ? rows->copies->spills[(rows->first_copy + i) * per_copy + spill]
                         : (sh_buffer){0};
        buffer->count = source->count;
        char *clones = sh_buffer_items(type, buffer);
        memcpy(clones, items, (size_t)source->count * type->size);
        for (size_t at = 0; type->reference_count && at < (size_t)source->count * type->size;
             at += type->size)
            remap(rows, type, items + at, clones + at, 0, i, 1);
    }
    return spills;
}

static const char *overlay_for(const node_rows *rows, const sh_type *type) {
    for (uint32_t i = 0; rows->node == 0 && i < rows->copies->overlay_count; i++)
        if (rows->copies->overlays[i].type == type)
            return rows->copies->overlays[i].values + (size_t)rows->first_copy * type->size;
    return NULL;
}

static void fill_columns(const node_rows *rows) {
    const sh_store *store = rows->spawn->store;
    const sh_node *node = &rows->copies->blueprint->nodes[rows->node];
    const sh_chunk *to = sh_chunk_at(store, rows->to);
    const sh_chunk *from = node->source == SH_NOWHERE ? NULL : sh_chunk_at(store, node->source);
    uint32_t spill = node->first_spill, from_row = sh_row(node->source);

    sh_for_columns (column, to->archetype) {
        const sh_type *type = column->type;
        bool cloned = from && !(type->kinds & SHOAL_KIND_CLEANUP);
        const sh_column *source = cloned ? sh_find_column(from->archetype, type) : NULL;
        if (column->switches)
            memset(sh_switches(to, column) + sh_row(rows->to),
                   source ? sh_switches(from, source)[from_row] : true, rows->count);
        if (!column->stride)
            continue;

        char *cells = sh_cell(to, column, sh_row(rows->to));
        const char *overlay = overlay_for(rows, type);
        if (overlay) {
            memcpy(cells, overlay, (size_t)rows->count * type->size);
        } else if (!source) {
            sh_fill(cells, type->initial, column->stride, rows->count);
        } else if (sh_is_buffer(type)) {
            spill += fill_buffers(rows, type, cells, sh_buffer_at(from, source, from_row), spill);
        } else if (type->id == SH_PARENT) {
            shoal_parent *parents = (shoal_parent *)(void *)cells;
            for (uint32_t i = 0; i < rows->count; i++)
                parents[i] = (shoal_parent){clone_of(rows, i, node->ties.parent - 1), node->depth};
        } else {
            const char *value = sh_cell(from, source, from_row);
            sh_fill(cells, value, column->stride, rows->count);
            remap(rows, type, value, cells, column->stride, 0, rows->count);
        }
    }
}

static void fill_copies(const sh_spawn *spawn, sh_fill_task task) {
    const sh_copies *copies = task.copies;
    for (uint32_t node = 0; node < copies->blueprint->node_count; node++) {
        node_rows rows = {spawn, copies, node, task.first, 0, 0};
        for (; rows.first_copy < task.first + task.count; rows.first_copy += rows.count) {
            rows.to = sh_row_location(archetype_of_node(copies, node),
                                      copies->first_rows[node] + rows.first_copy);
            rows.count =
                SH_MIN(task.first + task.count - rows.first_copy, SH_CHUNK_ROWS - sh_row(rows.to));
            fill_entities(rows);
            fill_columns(&rows);
            if (copies->blueprint->node_count > 1)
                fill_ties(&rows);
        }
    }
}

static void fill_task(void *context, size_t first, size_t end) {
    const sh_spawn *spawn = context;
    for (size_t i = first; i < end; i++)
        fill_copies(spawn, spawn->tasks[i]);
}

void sh_spawn_commit(sh_spawn *spawn) {
    sh_store *store = spawn->store;
    sh_parallel(store->scheduler, "fill rows", spawn->task_count, spawn->total * SPAWN_COST,
                fill_task, spawn);
    store->free.count -= spawn->reused_count;
    store->records.count += spawn->total - spawn->reused_count;
    store->entity_count += (uint32_t)spawn->total;
    sh_for (sh_archetype *, touched, store->touched) {
        sh_archetype *archetype = *touched;
        archetype->count += archetype->arriving;
        sh_stamp_rows(store, archetype, archetype->count - archetype->arriving, archetype->count);
    }
}

static shoal_status spawn_copies(sh_spawn *spawn, shoal_entity source, sh_copies copies) {
    SH_TRY(sh_blueprint_of(spawn->store, source, &copies.blueprint));
    if (!copies.root)
        copies.root = copies.blueprint->nodes[0].archetype;
    SH_TRY(sh_spawn_add(spawn, copies));
    SH_TRY(sh_spawn_reserve(spawn));
    sh_spawn_commit(spawn);
    return SHOAL_OK;
}

shoal_status sh_spawn_now(sh_store *store, shoal_entity source, sh_archetype *archetype,
                          size_t count, shoal_entity *roots) {
    sh_spawn spawn = {.store = store};
    shoal_status status =
        spawn_copies(&spawn, source, (sh_copies){.root = archetype, .count = count});
    for (size_t i = 0; !status && roots && i < count; i++)
        roots[i] = sh_spawn_handle(&spawn, i * spawn.first->blueprint->node_count);
    sh_store_settle(store, status);
    return status;
}
