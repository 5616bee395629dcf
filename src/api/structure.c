/* The calls of shoal/entity.h and shoal/query.h that change the structure. */
#include "api/guard.h"
#include "shoal/entity.h"
#include "store/archetype.h"
#include "store/create.h"
#include "store/direct.h"
#include "store/shortcut.h"
#include "store/spawn.h"

static shoal_status spawn_now(shoal_world *world, shoal_entity source, sh_copies request,
                              shoal_entity *entities, const char *site) {
    SH_TRY(sh_check_deed(world, site, "make entities"));
    shoal_status status = sh_spawn_now(&world->store, source, request, entities);
    return status ? sh_report_shortage(&world->reporter, status, sh_origin_at(world, site),
                                       "making entities")
                  : SHOAL_OK;
}

shoal_status shoal_create_many_at(shoal_world *world, const shoal_type *const *types, size_t count,
                                  shoal_entity *entities, const char *site) {
    SH_TRY(sh_enter_to_change(world, site));
    sh_recipe recipe;
    sh_recipe_from(&recipe, NULL);
    sh_overlay sparse[SHOAL_MAX_COMPONENTS];
    sh_copies request = {.count = count, .overlays = sparse};
    for (; types && *types && !recipe.overflowed; types++) {
        sh_edit edit = {.verb = SH_ADD};
        SH_TRY(sh_use_component(world, *types, false, site, &edit.type));
        shoal_status refusal = sh_edit_check(edit);
        if (sh_is_event(edit.type))
            return sh_refuse(world, refusal, site, "%s is an event, and no component",
                             edit.type->name);
        if (refusal)
            return sh_refuse(world, refusal, site,
                             refusal == SHOAL_ERROR_MANAGED
                                 ? "only the library adds %s; use set_parent or destroy"
                                 : "%s is owned, and has no hooks; call shoal_own first",
                             edit.type->name);
        if (!sh_is_sparse(edit.type))
            sh_recipe_add(&recipe, edit.type, NULL);
        else if (request.overlay_count < SH_LENGTH(sparse))
            sparse[request.overlay_count++] = (sh_overlay){.type = edit.type};
        else
            recipe.overflowed = true;
    }
    shoal_status status = sh_archetype_for(&world->store, &recipe, &request.root);
    if (status)
        return sh_report_shortage(&world->reporter, status, sh_origin_at(world, site),
                                  "making entities");
    return spawn_now(world, shoal_no_entity(), request, entities, site);
}

shoal_entity shoal_create_at(shoal_world *world, const char *site) {
    return shoal_create_with_at(world, NULL, 0, site);
}

static sh_edit addition(const void *value) {
    return (sh_edit){value ? SH_ADD_VALUE : SH_ADD, NULL, value, value != NULL, NULL};
}

static shoal_status check_values(shoal_world *world, const shoal_value *values, size_t count,
                                 const char *site, sh_edit *edits) {
    if (count > SHOAL_MAX_COMPONENTS)
        return sh_refuse(world, SHOAL_ERROR_LIMIT, site,
                         "%zu components are more than SHOAL_MAX_COMPONENTS", count);
    if (count && !values)
        return sh_refuse(world, SHOAL_ERROR_ARGUMENT, site, "the array of values is null");
    for (size_t i = 0; i < count; i++) {
        sh_edit *edit = &edits[i];
        *edit = addition(values[i].value);
        SH_TRY(sh_use_component(world, values[i].type, true, site, &edit->type));
        shoal_status refusal = sh_edit_check_now(*edit);
        if (refusal)
            return sh_report_edit(
                &world->store, (sh_problem){.code = refusal, .origin = sh_origin_at(world, site)},
                edit->verb, edit->type);
        for (const sh_edit *earlier = edits; earlier < edit; earlier++)
            if (earlier->type == edit->type)
                return sh_refuse(world, SHOAL_ERROR_ARGUMENT, site,
                                 "the new entity is given %s twice", edit->type->name);
    }
    return SHOAL_OK;
}

static SH_NOINLINE shoal_entity create_with(shoal_world *world, const shoal_value *values,
                                            size_t count, const char *site) {
    shoal_entity entity = {0};
    sh_edit edits[SHOAL_MAX_COMPONENTS];
    if (sh_enter_to_change(world, site) || sh_check_deed(world, site, "make entities") ||
        check_values(world, values, count, site, edits))
        return entity;
    shoal_status status = sh_create_now(&world->store, edits, count, &entity);
    if (status)
        sh_report_shortage(&world->reporter, status, sh_origin_at(world, site), "making entities");
    return entity;
}

shoal_entity shoal_create_with_at(shoal_world *world, const shoal_value *values, size_t count,
                                  const char *site) {
    shoal_entity entity = sh_may_change_at_once(world) && (values || !count)
                              ? sh_create_directly(&world->store, values, count)
                              : shoal_no_entity();
    return SH_LIKELY(!shoal_is_null(entity)) ? entity : create_with(world, values, count, site);
}

shoal_status shoal_instantiate_many_at(shoal_world *world, shoal_entity source, size_t count,
                                       shoal_entity *entities, const char *site) {
    SH_TRY(sh_enter_to_change(world, site));
    if (sh_is_alive(&world->store, source))
        return spawn_now(world, source, (sh_copies){.count = count}, entities, site);
    bool placeholder = sh_is_placeholder(source);
    sh_problem problem = {placeholder ? SHOAL_ERROR_PLACEHOLDER : SHOAL_ERROR_DEAD_ENTITY,
                          sh_origin_at(world, site), .entity = source};
    return sh_report(&world->reporter, problem, "instantiate %s, which %s",
                     shoal_entity_label(source).text,
                     placeholder ? "works only in its own buffer" : "is dead");
}

shoal_entity shoal_instantiate_at(shoal_world *world, shoal_entity source, const char *site) {
    shoal_entity entity =
        sh_may_change_at_once(world) ? sh_clone_directly(&world->store, source) : shoal_no_entity();
    if (SH_UNLIKELY(shoal_is_null(entity)))
        shoal_instantiate_many_at(world, source, 1, &entity, site);
    return entity;
}

static shoal_status edit_entities(shoal_world *world, const shoal_entity *entities, size_t count,
                                  sh_edit edit, const char *site) {
    if (count > SHOAL_MAX_ENTITIES)
        return sh_refuse(world, SHOAL_ERROR_LIMIT, site, "%zu entities are more than a world holds",
                         count);
    if (count && !entities)
        return sh_refuse(world, SHOAL_ERROR_ARGUMENT, site, "the array of entities is null");
    sh_selection selection = {0};
    sh_problem problem = {.origin = sh_origin_at(world, site)};
    for (size_t i = 0; i < count && !problem.code; i++) {
        sh_location location = sh_locate(&world->store, problem.entity = entities[i]);
        if (location != SH_NOWHERE)
            problem.code = sh_select(&world->store, &selection, location, 1)
                               ? SHOAL_OK
                               : SHOAL_ERROR_OUT_OF_MEMORY;
        else if (sh_is_placeholder(entities[i]))
            problem.code = SHOAL_ERROR_PLACEHOLDER;
        else if (edit.verb != SH_DESTROY)
            problem.code = SHOAL_ERROR_DEAD_ENTITY;
    }
    if (!problem.code)
        return sh_edit_now(&world->store, problem.origin, &selection, edit);
    sh_arena_reset(&world->heap, &world->store.scratch);
    return sh_report_edit(&world->store, problem, edit.verb, edit.type);
}

static shoal_status enter_to_edit(shoal_world *world, sh_edit *edit, const shoal_type *type,
                                  const char *site) {
    SH_TRY(sh_enter_to_change(world, site));
    return edit->verb == SH_DESTROY ? sh_check_deed(world, site, "destroy entities")
                                    : sh_use_component(world, type, true, site, &edit->type);
}

static SH_NOINLINE shoal_status edit_array(shoal_world *world, const shoal_entity *entities,
                                           size_t count, const shoal_type *type, sh_verb verb,
                                           const void *value, const char *site) {
    sh_edit edit = {verb, NULL, value, value != NULL, NULL};
    SH_TRY(enter_to_edit(world, &edit, type, site));
    return edit_entities(world, entities, count, edit, site);
}

static bool may_edit_directly(const shoal_world *world, const shoal_entity *entities,
                              size_t count) {
    return count == 1 && entities && sh_may_change_at_once(world);
}

shoal_status shoal_destroy_at(shoal_world *world, const shoal_entity *entities, size_t count,
                              const char *site) {
    if (may_edit_directly(world, entities, count) && sh_destroy_directly(&world->store, *entities))
        return SHOAL_OK;
    return edit_array(world, entities, count, NULL, SH_DESTROY, NULL, site);
}

shoal_status shoal_add_at(shoal_world *world, const shoal_entity *entities, size_t count,
                          const shoal_type *type, const void *value, const char *site) {
    if (may_edit_directly(world, entities, count) &&
        sh_add_directly(&world->store, *entities, type, value))
        return SHOAL_OK;
    return edit_array(world, entities, count, type, addition(value).verb, value, site);
}

shoal_status shoal_remove_at(shoal_world *world, const shoal_entity *entities, size_t count,
                             const shoal_type *type, const char *site) {
    if (may_edit_directly(world, entities, count) &&
        sh_remove_directly(&world->store, *entities, type))
        return SHOAL_OK;
    return edit_array(world, entities, count, type, SH_REMOVE, NULL, site);
}

static shoal_status write_component(shoal_world *world, shoal_entity entity, const shoal_type *type,
                                    sh_edit edit, const char *site) {
    SH_TRY(sh_enter(world, site));
    SH_TRY(sh_use_component(world, type, true, site, &edit.type));
    if (edit.count && !edit.values)
        return sh_refuse(world, SHOAL_ERROR_ARGUMENT, site, "the values for %s are null",
                         edit.type->name);
    if (edit.verb == SH_SET && (sh_is_shared(edit.type) || sh_is_owned(edit.type))) {
        SH_TRY(sh_enter_to_change(world, site));
        return edit_entities(world, &entity, 1, edit, site);
    }
    sh_await_type(world, edit.type, true);
    return sh_write_now(&world->store, sh_origin_at(world, site), entity, edit);
}

static SH_NOINLINE shoal_status set_carefully(shoal_world *world, shoal_entity entity,
                                              const shoal_type *type, const void *values,
                                              size_t count, const char *site) {
    SH_TRY(
        write_component(world, entity, type, (sh_edit){SH_SET, NULL, values, count, NULL}, site));
    sh_shortcut_for(&world->store, sh_archetype_of(&world->store, entity), type);
    return SHOAL_OK;
}

/* The rarer sizes are copied apart, so that the usual ones need no stack frame. */
static SH_NOINLINE shoal_status copy_any_value(void *cell, const void *value, size_t size) {
    sh_copy(cell, value, size);
    return SHOAL_OK;
}

static SH_ALWAYS_INLINE shoal_status copy_value_to(void *cell, const void *value, size_t size) {
    if (size < 4 || size > 16)
        return copy_any_value(cell, value, size);
    sh_copy(cell, value, size);
    return SHOAL_OK;
}

shoal_status shoal_set_at(shoal_world *world, shoal_entity entity, const shoal_type *type,
                          const void *values, size_t count, const char *site) {
    if (SH_LIKELY(count == 1 && values && sh_may_write_at_once(world))) {
        sh_location location = sh_locate(&world->store, entity);
        if (SH_UNLIKELY(location == SH_NOWHERE))
            return set_carefully(world, entity, type, values, count, site);
        const sh_chunk *chunk = sh_chunk_at(&world->store, location);
        const sh_shortcut *known = sh_shortcut_place(&world->store, chunk->archetype, type);
        if (SH_LIKELY(sh_shortcut_is_for(known, chunk->archetype, type) && known->settable)) {
            char *cell = sh_cell(chunk, known->settable, sh_row(location));
            sh_stamp(chunk, known->settable, sh_row(location), world->store.now);
            return cell == values ? SHOAL_OK : copy_value_to(cell, values, known->settable->stride);
        }
    }
    return set_carefully(world, entity, type, values, count, site);
}

shoal_status shoal_append_at(shoal_world *world, shoal_entity entity, const shoal_type *type,
                             const void *items, size_t count, const char *site) {
    return write_component(world, entity, type, (sh_edit){SH_APPEND, NULL, items, count, NULL},
                           site);
}

shoal_status shoal_enable_at(shoal_world *world, shoal_entity entity, const shoal_type *type,
                             bool on, const char *site) {
    return write_component(world, entity, type,
                           (sh_edit){.verb = on ? SH_SWITCH_ON : SH_SWITCH_OFF}, site);
}

shoal_status shoal_set_singleton_at(shoal_world *world, const shoal_type *type, const void *value,
                                    const char *site) {
    sh_edit edit = {SH_SET, NULL, value, 1, NULL};
    SH_TRY(sh_enter(world, site));
    SH_TRY(sh_use_component(world, type, true, site, &edit.type));
    sh_location location;
    if (!sh_find_singleton(&world->store, edit.type, &location)) {
        /* The entity is made only for a value that will be accepted. */
        sh_problem problem = {.code = value ? sh_edit_check_now(edit) : SHOAL_ERROR_ARGUMENT,
                              .origin = sh_origin_at(world, site)};
        if (problem.code)
            return sh_report_edit(&world->store, problem, SH_SET, edit.type);
        if (sh_is_owned(edit.type))
            return sh_refuse(world, SHOAL_ERROR_WRONG_KIND, site,
                             "no entity has %s, which is owned; add it to one", edit.type->name);
        SH_TRY(shoal_create_many_at(world, (const shoal_type *[]){type, NULL}, 1, NULL, site));
    }
    shoal_entity entity = shoal_singleton_at(world, type, site);
    return shoal_is_null(entity) ? SHOAL_ERROR_NOT_SINGLE
                                 : shoal_set_at(world, entity, type, value, 1, site);
}

shoal_status shoal_set_parent_at(shoal_world *world, shoal_entity child, shoal_entity parent,
                                 const char *site) {
    SH_TRY(sh_enter_to_change(world, site));
    SH_TRY(sh_check_deed(world, site, "set parents"));
    return sh_set_parent_now(&world->store, sh_origin_at(world, site), child, parent);
}

static shoal_status edit_all(shoal_world *world, const shoal_query *source, const shoal_type *type,
                             sh_edit edit, const char *site) {
    SH_TRY(enter_to_edit(world, &edit, type, site));
    sh_term terms[SHOAL_MAX_TERMS];
    sh_query query = {.terms = terms};
    SH_TRY(sh_query_compile(&world->queries, sh_origin_at(world, site), source, &query));
    SH_TRY(sh_check_terms(world->current, site, &query));
    return sh_edit_matches(&world->queries, sh_origin_at(world, site), &query, edit);
}

shoal_status shoal_add_all_at(shoal_world *world, const shoal_query *query, const shoal_type *type,
                              const void *value, const char *site) {
    return edit_all(world, query, type, addition(value), site);
}

shoal_status shoal_remove_all_at(shoal_world *world, const shoal_query *query,
                                 const shoal_type *type, const char *site) {
    return edit_all(world, query, type, (sh_edit){.verb = SH_REMOVE}, site);
}

shoal_status shoal_destroy_all_at(shoal_world *world, const shoal_query *query, const char *site) {
    return edit_all(world, query, NULL, (sh_edit){.verb = SH_DESTROY}, site);
}
