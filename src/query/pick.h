/* Choosing the rows of a query that has sparse terms.
 *
 * The candidates are the rows of the matching archetypes, or if that is less, of the table of a
 * required sparse type. A query that is limited to the sources of a link has those. Either way they
 * are *picked* a few hundred at a time, term by term.
 */
#ifndef SH_PICK_H
#define SH_PICK_H

#include "query/query.h"

enum { SH_MOST_PICKS = 256 };

typedef struct sh_picks {
    uint32_t count;
    bool mixed; /* They may be of several archetypes. */
    shoal_entity entities[SH_MOST_PICKS];
    sh_location locations[SH_MOST_PICKS]; /* Those of the entities. */
    uint32_t presence[SH_MOST_PICKS];     /* A bit for each sparse term that the entity has. */
    uint8_t origins[SH_MOST_PICKS];       /* Which of the candidates each one is. */
} sh_picks;

typedef struct sh_filters {
    bool on_values;        /* Whether switches and shared values count. */
    const sh_since *since; /* Null if changes do not. */
} sh_filters;

/* The candidates must lie in one band. Those that are picked keep their order. */
void sh_pick(const sh_store *store, const sh_query *query, sh_rows candidates, sh_filters filters,
             sh_picks *picks);

/* The same for the entities of a list from `first` on, without those that repeat. */
void sh_pick_listed(const sh_store *store, const sh_query *query, shoal_entities list, size_t first,
                    size_t count, sh_filters filters, sh_picks *picks);

/* Hands over all that the query picks, a few at a time, until `visit` returns false. It returns the
 * same. `table` is one of the query's matches, or null for a `targeted` query. */
typedef bool (*sh_picks_fn)(void *context, const sh_picks *picks);
bool sh_visit_picks(const sh_store *store, const sh_query *query, const sh_archetype *table,
                    sh_filters filters, sh_picks_fn visit, void *context);

static inline void sh_copy_pick(sh_picks *to, uint32_t at, const sh_picks *from, uint32_t index) {
    to->entities[at] = from->entities[index];
    to->locations[at] = from->locations[index];
    to->presence[at] = from->presence[index];
    to->origins[at] = from->origins[index];
}

#endif
