/* Hashing and comparing the entities of stores. Both go by handle and by name, and leave out
 * padding and the types that are not saved. */
#ifndef SH_COMPARE_H
#define SH_COMPARE_H

#include "shoal/snapshot.h"
#include "store/value.h"

/* It needs no memory. */
uint64_t sh_hash_store(sh_store *store);

typedef struct sh_differ {
    shoal_difference_fn visit;
    void *user;
    size_t count;
    bool stopped;
} sh_differ;

void sh_differ_report(sh_differ *differ, shoal_difference difference, const char *format, ...)
    SHOAL_PRINTF(3, 4);
/* `where` has the entity or system, and `owner` names it. */
void sh_diff_values(sh_differ *differ, shoal_difference where, const char *owner,
                    const sh_type *type_a, const char *a, const sh_type *type_b, const char *b);
void sh_diff_stores(sh_differ *differ, const sh_store *a, const sh_store *b);

#endif
