/* Editing everything that a query matches. */
#include "query/pick.h"

static bool select_archetype(sh_store *store, const sh_query *query, const sh_archetype *archetype,
                             sh_selection *selection) {
    for (uint32_t row = 0; row < archetype->count; row += SH_BAND_ROWS) {
        sh_location first = sh_row_location(archetype, row);
        uint32_t count = SH_MIN(archetype->count - row, (uint32_t)SH_BAND_ROWS);
        bool mask[SH_BAND_ROWS];
        bool masked = query->filters_switches &&
                      sh_query_mask(query, sh_chunk_at(store, first), sh_row(first), count, mask);
        for (uint32_t start = 0, end; start < count; start = end) {
            start = masked ? sh_mask_find(mask, start, count, true) : 0;
            end = masked ? sh_mask_find(mask, start, count, false) : count;
            if (end > start && !sh_select(store, selection, first + start, end - start))
                return false;
        }
    }
    return true;
}

typedef struct selecting {
    sh_store *store;
    sh_selection *selection;
} selecting;

static bool select_picks(void *context, const sh_picks *picks) {
    const selecting *work = context;
    for (uint32_t i = 0; i < picks->count; i++)
        if (!sh_select(work->store, work->selection, picks->locations[i], 1))
            return false;
    return true;
}

static bool select_picked(sh_store *store, const sh_query *query, const sh_archetype *table,
                          sh_selection *selection) {
    return sh_visit_picks(store, query, table, (sh_filters){true, NULL}, select_picks,
                          &(selecting){store, selection});
}

static bool select_matches(sh_store *store, const sh_query *query, sh_edit edit,
                           sh_selection *selection) {
    if (query->targeted)
        return sh_query_catch_up(store, query) && (!sh_query_has_singletons(store, query) ||
                                                   select_picked(store, query, NULL, selection));
    size_t count;
    const sh_archetype **matches = sh_list_matches(store, query, &store->scratch, &count);
    for (size_t i = 0; i < count; i++) {
        /* Of what awaits cleanup, only removing its components is not a mistake. */
        bool spared = (matches[i]->traits & SH_HAS_DESTROYED) &&
                      !(edit.verb == SH_REMOVE && sh_find_column(matches[i], edit.type));
        if (!spared && !(query->has_sparse ? select_picked
                                           : select_archetype)(store, query, matches[i], selection))
            return false;
    }
    return matches != NULL;
}

shoal_status sh_edit_matches(sh_queries *queries, sh_origin origin, const sh_query *query,
                             sh_edit edit) {
    sh_selection selection = {0};
    if (select_matches(queries->store, query, edit, &selection))
        return sh_edit_now(queries->store, origin, &selection, edit);
    sh_store_settle(queries->store, SHOAL_ERROR_OUT_OF_MEMORY);
    return sh_report_shortage(queries->store->reporter, SHOAL_ERROR_OUT_OF_MEMORY, origin,
                              "matching a query");
}
