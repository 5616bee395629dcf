#include "store/create.h"

#include "store/archetype.h"
#include "store/owned.h"
#include "store/spawn.h"

static shoal_status find_home(sh_store *store, const sh_edit *edits, size_t count,
                              sh_archetype **home) {
    sh_recipe recipe;
    sh_recipe_from(&recipe, NULL);
    for (const sh_edit *edit = edits; edit < edits + count; edit++)
        if (!sh_is_sparse(edit->type))
            sh_recipe_add(&recipe, edit->type, edit->values);
    return sh_archetype_for(store, &recipe, home);
}

/* A value may lie in a row that making room will move. An owned one never does. */
static shoal_status secure_value(sh_store *store, sh_edit *edit, sh_block **box) {
    *box = NULL;
    if (sh_is_owned(edit->type))
        return sh_reserve_blocks(store, edit->type, (sh_heads){edit->type->initial, 0}, 1, box);
    if (edit->values && !(edit->values = sh_arena_copy(store->heap, &store->scratch, edit->values,
                                                       edit->type->size)))
        return SHOAL_ERROR_OUT_OF_MEMORY;
    return SHOAL_OK;
}

static shoal_status create_entity(sh_store *store, sh_edit *edits, size_t count,
                                  shoal_entity *made) {
    sh_spawn spawn = {.store = store};
    sh_copies copies = {.count = 1};
    sh_block *boxes[SHOAL_MAX_COMPONENTS];
    for (size_t i = 0; i < count; i++)
        SH_TRY(secure_value(store, &edits[i], &boxes[i]));
    SH_TRY(sh_blueprint_of(store, shoal_no_entity(), &copies.blueprint));
    SH_TRY(find_home(store, edits, count, &copies.root));
    SH_TRY(sh_spawn_add(&spawn, copies));
    SH_TRY(sh_spawn_reserve(&spawn));
    shoal_entity entity = sh_spawn_handle(&spawn, 0);
    for (size_t i = 0; i < count; i++)
        if (sh_is_sparse(edits[i].type) && !sh_set_expect(store, edits[i].type, sh_slot(entity)))
            return SHOAL_ERROR_OUT_OF_MEMORY;
    SH_TRY(sh_sets_reserve(store));

    sh_spawn_commit(&spawn);
    sh_location location = sh_locate(store, entity);
    for (size_t i = 0; i < count; i++) {
        sh_edit edit = edits[i];
        if (sh_is_owned(edit.type))
            edit.box = sh_start_box(edit.type, sh_take_block(boxes[i], 0),
                                    edit.values ? SH_MOVE : SH_CREATE, edit.values);
        if (sh_is_sparse(edit.type))
            sh_edit_set(store, entity, location, edit);
        else if (edit.values)
            sh_edit_write(store, location, edit, false); /* One item always fits a buffer's cell. */
    }
    *made = entity;
    return SHOAL_OK;
}

shoal_status sh_create_now(sh_store *store, sh_edit *edits, size_t count, shoal_entity *entity) {
    shoal_status status = create_entity(store, edits, count, entity);
    sh_store_settle(store, status);
    return status;
}
