/* Edits that happen now, as whole operations. They report their own refusals, and one that fails
 * changes nothing. No job may be running, except that sh_write_now needs only its type free. */
#ifndef SH_IMMEDIATE_H
#define SH_IMMEDIATE_H

#include "store/edit.h"

/* Appends rows. A selection lives in the store's scratch. False if there is no memory. */
bool sh_select(sh_store *store, sh_selection *selection, sh_location first, uint32_t count);

/* Adds, removes, destroys or sets a shared value: one edit, with at most one value, for all. */
shoal_status sh_edit_now(sh_store *store, sh_origin origin, const sh_selection *selection,
                         sh_edit edit);

/* Sets, appends or switches, where that moves no row. */
shoal_status sh_write_now(sh_store *store, sh_origin origin, shoal_entity entity, sh_edit edit);

shoal_status sh_set_parent_now(sh_store *store, sh_origin origin, shoal_entity child,
                               shoal_entity parent);

/* Gives every link whose target is not alive its rule. It fails only for lack of memory or chunks,
 * and leaves the report to the caller. */
shoal_status sh_apply_link_rules(sh_store *store);

#endif
