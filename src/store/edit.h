/* What each change to an entity means. Immediate calls and playback both ask here, so they cannot
 * disagree. */
#ifndef SH_EDIT_H
#define SH_EDIT_H

#include "store/message.h"
#include "store/plan.h"
#include "store/verb.h"

/* Whether the verb suits the type at all. */
shoal_status sh_edit_check(sh_edit edit);

/* The archetype after the edit, null for death; or why an entity of `from` refuses it. */
shoal_status sh_edit_transition(sh_store *store, sh_archetype *from, sh_edit edit,
                                sh_archetype **to);

/* Writes an edit's values or switch, if the row has the column. A buffer must have the room. With
 * `fresh`, the component first goes back to how a new one is. Returns the values' copy. */
char *sh_edit_write(const sh_store *store, sh_location location, sh_edit edit, bool fresh);

/* The first placeholder among the edit's values, or null. */
shoal_entity sh_edit_placeholder(sh_edit edit);

/* Whether `child` may go under `parent`, which may be null. Both are alive. */
shoal_status sh_parent_check(const sh_store *store, shoal_entity child, shoal_entity parent);

#endif
