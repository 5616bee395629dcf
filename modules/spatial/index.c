/* An index's life and memory. */
#include "spatial/index.h"

#include "shoal/binding.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    SPATIAL_ALIGNMENT = 64,
    SPATIAL_GRAIN = 128 /* A capacity is a multiple of this, which keeps every array aligned. */
};

bool sh_spatial_refuse(const shoal_spatial *index, shoal_status code, const char *site,
                       const char *format, ...) {
    char text[512] = "the spatial index ";
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, sizeof text - used, format, arguments);
    va_end(arguments);
    shoal_report_at(index->world, code, text, site);
    return false;
}

/* Each level has an eighth of the nodes below it, and may round up by one. */
static size_t most_tree_nodes(size_t capacity) {
    return capacity / SH_LEAF_POINTS / (SH_NODE_CHILDREN - 1) + SH_MOST_TREE_LEVELS;
}

static uint64_t spatial_block_size(size_t capacity) {
    uint64_t for_each_row =
        sizeof(sh_leaf) / SH_LEAF_POINTS + sizeof(sh_point) + sizeof(shoal_entity) + 2;
    return capacity * for_each_row + (uint64_t)most_tree_nodes(capacity) * sizeof(sh_tree_node);
}

static void release_spatial_block(shoal_spatial *index) {
    if (index->block)
        index->allocator.release(index->block, (size_t)spatial_block_size(index->capacity),
                                 SPATIAL_ALIGNMENT, index->allocator.user);
    index->block = NULL;
    index->capacity = 0;
}

bool sh_spatial_reserve(shoal_spatial *index, size_t rows) {
    size_t capacity = (rows + rows / 4 + SPATIAL_GRAIN) / SPATIAL_GRAIN * SPATIAL_GRAIN;
    if (rows <= index->capacity && capacity > index->capacity / 8)
        return true;
    release_spatial_block(index);
    uint64_t size = spatial_block_size(capacity);
    if (size <= SIZE_MAX / 2)
        index->block =
            index->allocator.allocate((size_t)size, SPATIAL_ALIGNMENT, index->allocator.user);
    if (!index->block)
        return false;
    index->capacity = capacity;
    index->leaves = index->block;
    index->nodes = (sh_tree_node *)(index->leaves + capacity / SH_LEAF_POINTS);
    index->points = (sh_point *)(index->nodes + most_tree_nodes(capacity));
    index->entity_of_row = (shoal_entity *)(index->points + capacity);
    index->team_of_row = (uint8_t *)(index->entity_of_row + capacity);
    index->team_of_place = index->team_of_row + capacity;
    return true;
}

shoal_spatial *shoal_spatial_create_at(shoal_world *world, const char *site) {
    /* Waiting for no job only has the world check its caller. */
    if (shoal_wait_at(world, (shoal_job){0}, site))
        return NULL;
    shoal_spatial empty = {.world = world, .allocator = shoal_world_allocator(world)};
    shoal_spatial *index =
        empty.allocator.allocate(sizeof *index, SPATIAL_ALIGNMENT, empty.allocator.user);
    if (index)
        *index = empty;
    else
        sh_spatial_refuse(&empty, SHOAL_ERROR_OUT_OF_MEMORY, site, "got no memory");
    return index;
}

shoal_status shoal_spatial_destroy_at(shoal_spatial *index, const char *site) {
    if (!index)
        return SHOAL_OK;
    shoal_status status = shoal_wait_all_at(index->world, site);
    if (status)
        return status;
    release_spatial_block(index);
    index->allocator.release(index, sizeof *index, SPATIAL_ALIGNMENT, index->allocator.user);
    return SHOAL_OK;
}

size_t shoal_spatial_rows(const shoal_spatial *index) {
    return index ? index->rows : 0;
}
