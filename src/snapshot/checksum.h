/* The store's part of the checksum.
 *
 * It is built from sums of small parts, so that a history can keep each with its part:
 *
 *   a column of a band   its switches, its heads and its items, under the type's name
 *   a band               its entities, and then its columns in order
 *   a table              its types and shared values, and then its bands in order
 *   the store            the sum of its tables, its pages of ties and its pages of free handles
 */
#ifndef SH_CHECKSUM_H
#define SH_CHECKSUM_H

#include "snapshot/summer.h"

enum { SH_FREE_PAGE = 1024 };

/* Whether a column has a sum in each band. */
static inline bool sh_is_summed(const sh_column *column) {
    return column->version && sh_is_saved(column->type);
}

/* Whether a sparse type's table, or an archetype, counts at all. */
static inline bool sh_has_sum(const sh_archetype *table) {
    return !(table->traits & SH_IS_SET) || sh_is_saved(table->columns->type);
}

/* What a table's bands are chained to, with sh_hash_word. */
uint64_t sh_table_seed(const sh_archetype *table);

/* The seeds of the pages. Unused pages of ties have no sum. */
static inline uint64_t sh_tie_page_seed(size_t page) {
    return (uint64_t)page * 2 + 1;
}

static inline uint64_t sh_free_page_seed(size_t page) {
    return (uint64_t)page * 2 + 2;
}

uint64_t sh_checksum_store(sh_store *store);

#endif
