#ifndef SH_MERGE_H
#define SH_MERGE_H

#include "store/store.h"

/* Copies every entity of `from` into `store`, a chunk at a time, or none; and translates `count`
 * handles. Reports its refusals. */
shoal_status sh_merge(sh_store *store, sh_store *from, sh_origin origin, shoal_entity *entities,
                      size_t count);

#endif
