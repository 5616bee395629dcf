/* One edit of a sparse type, for any number of entities. */
#ifndef SH_SET_EDIT_H
#define SH_SET_EDIT_H

#include "store/edit.h"

/* All or nothing. It sets `*culprit` to an entity that refuses, and leaves settling to the caller.
 */
shoal_status sh_edit_sets(sh_store *store, const sh_selection *selection, sh_edit edit,
                          shoal_entity *culprit);

#endif
