/* Getting from a query to its first row takes six loads, each waiting for the one before. For a
 * small system whose turn comes once a frame, those cache misses cost more than its work. A trail
 * lists where they led last time, so that all can be asked for at once, a system ahead.
 *
 * Its marks are hints: they may be stale, and are never followed.
 */
#ifndef SH_TRAIL_H
#define SH_TRAIL_H

#include "query/query.h"

enum { SH_TRAIL_MARKS = 16 };

typedef struct sh_trail {
    const void *marks[SH_TRAIL_MARKS];
} sh_trail;

/* Needs a refreshed query. */
void sh_trail_lay(sh_trail *trail, const sh_store *store, const sh_query *query);

static inline void sh_trail_prefetch(const sh_trail *trail) {
    for (size_t i = 0; i < SH_TRAIL_MARKS; i++)
        SH_PREFETCH(trail->marks[i]);
}

#endif
