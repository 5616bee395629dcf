#ifndef SH_VALIDATE_H
#define SH_VALIDATE_H

#include "store/store.h"

/* Null if every invariant of the store holds; otherwise the first that does not, with the entity
 * concerned in `*culprit`. It needs no memory. */
const char *sh_store_fault(sh_store *store, shoal_entity *culprit);

#endif
