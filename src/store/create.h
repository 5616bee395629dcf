/* Making one entity together with its values. */
#ifndef SH_CREATE_H
#define SH_CREATE_H

#include "store/edit.h"

/* A whole operation. Each edit is an addition that has been checked, of a type of its own, and may
 * be left pointing to a copy of its value. */
shoal_status sh_create_now(sh_store *store, sh_edit *edits, size_t count, shoal_entity *entity);

#endif
