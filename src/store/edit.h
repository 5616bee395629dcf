/* What each change to an entity means. Immediate calls and playback both ask here, so they cannot
 * disagree. */
#ifndef SH_EDIT_H
#define SH_EDIT_H

#include "store/message.h"
#include "store/plan.h"
#include "store/set.h"
#include "store/verb.h"

/* Consecutive rows of one chunk. */
typedef struct sh_rows {
    sh_location first;
    uint32_t count;
} sh_rows;

typedef SH_ARRAY(sh_rows) sh_selection;

/* Whether the verb suits the type at all. */
shoal_status sh_edit_check(sh_edit edit);

/* The same for an immediate call, whose values cannot hold placeholders. */
shoal_status sh_edit_check_now(sh_edit edit);

/* The archetype after the edit, null for death; or why an entity of `from` refuses it. */
shoal_status sh_edit_transition(sh_store *store, sh_archetype *from, sh_edit edit,
                                sh_archetype **to);

/* Writes an edit's values or switch, if the row has the column. A buffer must have the room. With
 * `fresh`, the component first goes back to how a new one is. Returns the values' copy. */
char *sh_edit_write(const sh_store *store, sh_location location, sh_edit edit, bool fresh);

/* Edits a sparse type of the living entity at `location`. An addition must have been reserved, and
 * for an owned type, bring its box. */
static inline shoal_status sh_edit_set(sh_store *store, shoal_entity entity, sh_location location,
                                       sh_edit edit) {
    sh_type *type = edit.type;
    sh_location row = sh_set_find(type, sh_slot(entity));
    bool absent = row == SH_NOWHERE;
    if (absent && !sh_verb_has(edit.verb, SH_ADDS))
        return edit.verb == SH_REMOVE ? SHOAL_OK : SHOAL_ERROR_MISSING_COMPONENT;
    if (absent || edit.verb == SH_REMOVE)
        sh_stamp_presence(store, type, location);
    if (edit.verb == SH_REMOVE) {
        sh_set_erase(store, type, row);
    } else if (absent) {
        row = sh_set_append(store, type, entity);
        const sh_column *column = type->table->columns;
        if (column->switches)
            sh_switches(sh_chunk_at(store, row), column)[sh_row(row)] = true;
        sh_write_value(sh_cell(sh_chunk_at(store, row), column, sh_row(row)), edit, true);
    } else if (edit.verb != SH_ADD) {
        sh_edit_write(store, row, edit, false);
    }
    return SHOAL_OK;
}

/* The first placeholder among the edit's values, or null. */
shoal_entity sh_edit_placeholder(sh_edit edit);

/* Whether `child` may go under `parent`, which may be null. Both are alive. */
shoal_status sh_parent_check(const sh_store *store, shoal_entity child, shoal_entity parent);

#endif
