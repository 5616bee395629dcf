#include "snapshot/checksum.h"

#include "store/hierarchy.h"

uint64_t sh_table_seed(const sh_archetype *table) {
    uint64_t seed = (table->traits & SH_IS_SET) != 0;
    sh_for_columns (column, table) {
        if (!sh_is_saved(column->type))
            continue;
        seed = sh_hash_word(seed, column->type->name_hash);
        if (column->shared)
            seed = sh_checksum_value(seed, column->type, column->shared);
    }
    return seed;
}

static void sum_visited_items(void *summer, const sh_type *type, sh_items items) {
    sh_sum_items(summer, type, items);
}

static uint64_t sum_cells(sh_cells cells) {
    const sh_type *type = cells.column->type;
    sh_summer summer;
    sh_begin_sum(&summer, type->name_hash);
    if (cells.column->switches)
        sh_sum_bytes(&summer, sh_switches(cells.chunk, cells.column) + cells.row, cells.count);
    for (uint32_t i = 0; sh_head_size(type) && i < cells.count; i++)
        sh_sum_bytes(&summer, sh_cell(cells.chunk, cells.column, cells.row + i),
                     sh_head_size(type));
    sh_visit_items(cells, sum_visited_items, &summer);
    return sh_end_sum(&summer);
}

static uint64_t sum_table(const sh_store *store, const sh_archetype *table) {
    uint64_t total = sh_table_seed(table);
    sh_for_chunks (chunk, store, table)
        for (uint32_t row = 0; row < sh_rows_in(chunk); row += SH_BAND_ROWS) {
            uint32_t count = SH_MIN(sh_rows_in(chunk) - row, (uint32_t)SH_BAND_ROWS);
            uint64_t band =
                sh_checksum_bytes(0, sh_entities(chunk) + row, count * sizeof(shoal_entity));
            sh_for_columns (column, table)
                if (sh_is_summed(column))
                    band = sh_hash_word(band, sum_cells((sh_cells){chunk, column, row, count}));
            total = sh_hash_word(total, band);
        }
    return total;
}

uint64_t sh_checksum_store(sh_store *store) {
    uint64_t total = store->records.count;
    sh_for (sh_archetype *const, archetype, store->archetypes)
        total += (*archetype)->count ? sum_table(store, *archetype) : 0;
    sh_for (sh_type *const, type, store->sets)
        total += (*type)->table->count && sh_has_sum((*type)->table)
                     ? sum_table(store, (*type)->table)
                     : 0;
    for (size_t page = 0; page < store->tie_pages.count; page++)
        if (sh_ties_are_used(store->tie_pages.items[page]))
            total += sh_checksum_bytes(sh_tie_page_seed(page), store->tie_pages.items[page],
                                       SH_TIE_PAGE * sizeof(sh_ties));
    for (size_t first = 0; first < store->free.count; first += SH_FREE_PAGE)
        total += sh_checksum_bytes(
            sh_free_page_seed(first / SH_FREE_PAGE), store->free.items + first,
            SH_MIN(store->free.count - first, (size_t)SH_FREE_PAGE) * sizeof(shoal_entity));
    return total;
}
