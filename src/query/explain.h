/* Why a query does not match, in words. Each phrase is one that can follow "because". */
#ifndef SH_EXPLAIN_H
#define SH_EXPLAIN_H

#include "query/query.h"

typedef struct sh_phrase {
    char text[320]; /* Empty if there is no reason. */
} sh_phrase;

sh_phrase sh_phrase_of(const char *format, ...) SHOAL_PRINTF(1, 2);

/* The first singleton that is missing, or that several entities have. */
sh_phrase sh_explain_singletons(const sh_store *store, const sh_query *query);

/* For a query that matches nothing, filters aside. */
sh_phrase sh_explain_nothing(const sh_store *store, const sh_query *query);

/* The first term that keeps the entity out, change filters aside. No job may be writing what the
 * query filters on. */
sh_phrase sh_explain_entity(const sh_store *store, const sh_query *query, shoal_entity entity);

#endif
