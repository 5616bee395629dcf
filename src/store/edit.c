#include "store/edit.h"

#include "store/archetype.h"
#include "store/hierarchy.h"
#include "store/owned.h"

shoal_status sh_edit_check(sh_edit edit) {
    const sh_type *type = edit.type;
    if (!type)
        return SHOAL_OK;
    if (type->id == SH_PARENT || type->id == SH_DESTROYED ||
        (type->id == SH_PREFAB && edit.verb == SH_REMOVE))
        return SHOAL_ERROR_MANAGED;
    if (sh_is_event(type))
        return SHOAL_ERROR_WRONG_KIND;
    if (sh_is_owned(type) && sh_verb_has(edit.verb, SH_ADDS) && !sh_has_hooks(type))
        return SHOAL_ERROR_WRONG_KIND;
    bool suits = true;
    if (sh_verb_has(edit.verb, SH_REPLACES))
        suits = type->size && (edit.count == 1 || !sh_has_one_value(type));
    else if (edit.verb == SH_APPEND)
        suits = type->size && !sh_has_one_value(type);
    else if (sh_verb_has(edit.verb, SH_SWITCHES))
        suits = sh_is_enableable(type);
    return suits ? SHOAL_OK : SHOAL_ERROR_WRONG_KIND;
}

static shoal_status after_destruction(sh_store *store, sh_archetype *from, sh_archetype **to) {
    if (!(from->traits & SH_HAS_CLEANUP)) {
        *to = NULL;
        return SHOAL_OK;
    }
    sh_recipe recipe;
    sh_recipe_from(&recipe, from);
    sh_recipe_keep_cleanup(&recipe, true);
    sh_recipe_add(&recipe, store->types.all.items[SH_DESTROYED], NULL);
    return sh_archetype_for(store, &recipe, to);
}

shoal_status sh_edit_transition(sh_store *store, sh_archetype *from, sh_edit edit,
                                sh_archetype **to) {
    *to = from;
    if (edit.verb == SH_DESTROY)
        return from ? after_destruction(store, from, to) : SHOAL_OK;
    if (!from)
        return SHOAL_ERROR_DEAD_ENTITY;
    if (sh_is_sparse(edit.type))
        return from->traits & SH_HAS_DESTROYED ? SHOAL_ERROR_DEAD_ENTITY : SHOAL_OK;
    bool has = sh_find_column(from, edit.type), adds = sh_verb_has(edit.verb, SH_ADDS);
    bool destroyed = from->traits & SH_HAS_DESTROYED;
    if (destroyed && (!has || adds))
        return SHOAL_ERROR_DEAD_ENTITY;
    if (!has && !adds)
        return edit.verb == SH_REMOVE ? SHOAL_OK : SHOAL_ERROR_MISSING_COMPONENT;
    if (has && edit.verb != SH_REMOVE && !(sh_is_shared(edit.type) && edit.values))
        return SHOAL_OK;
    if (destroyed && edit.verb == SH_REMOVE && from->column_count == 2) {
        *to = NULL;
        return SHOAL_OK;
    }
    sh_recipe recipe;
    sh_recipe_from(&recipe, from);
    if (edit.verb == SH_REMOVE)
        sh_recipe_remove(&recipe, edit.type);
    else
        sh_recipe_add(&recipe, edit.type, edit.values);
    return sh_archetype_for(store, &recipe, to);
}

char *sh_edit_write(const sh_store *store, sh_location location, sh_edit edit, bool fresh) {
    const sh_chunk *chunk = sh_chunk_at(store, location);
    const sh_type *type = edit.type;
    const sh_column *column = sh_find_column(chunk->archetype, type);
    if (!column || !column->version)
        return NULL;
    uint32_t row = sh_row(location);
    sh_stamp(chunk, column, row, store->now);
    if (column->switches && (fresh || sh_verb_has(edit.verb, SH_SWITCHES)))
        sh_switches(chunk, column)[row] = edit.verb != SH_SWITCH_OFF;
    return sh_write_value(sh_cell(chunk, column, row), edit, fresh);
}

shoal_entity sh_edit_placeholder(sh_edit edit) {
    for (uint32_t r = 0; edit.values && r < edit.type->reference_count; r++) {
        const char *at = (const char *)edit.values + edit.type->references[r].offset;
        for (size_t i = 0; i < edit.count; i++) {
            shoal_entity entity = {sh_load64(at + i * edit.type->size)};
            if (sh_is_placeholder(entity))
                return entity;
        }
    }
    return shoal_no_entity();
}

shoal_status sh_edit_check_now(sh_edit edit) {
    SH_TRY(sh_edit_check(edit));
    return shoal_is_null(sh_edit_placeholder(edit)) ? SHOAL_OK : SHOAL_ERROR_PLACEHOLDER;
}

shoal_status sh_parent_check(const sh_store *store, shoal_entity child, shoal_entity parent) {
    if (shoal_is_null(parent))
        return SHOAL_OK;
    if (sh_tree_holds(store, sh_slot(child), sh_slot(parent)))
        return SHOAL_ERROR_PARENT_CYCLE;
    return sh_is_prefab(store, child) && !sh_is_prefab(store, parent) ? SHOAL_ERROR_PREFAB_PARENT
                                                                      : SHOAL_OK;
}
