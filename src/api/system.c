/* shoal/system.h. */
#include "api/guard.h"

static shoal_system *add_system(shoal_world *world, const shoal_system_desc *given,
                                size_t given_size, bool unless_there, const char *site) {
    shoal_system_desc desc;
    if (sh_enter_to_act(world, site))
        return NULL;
    if (!sh_read_descriptor(&desc, sizeof desc, given, given_size)) {
        sh_refuse(world, SHOAL_ERROR_ARGUMENT, site, SH_BAD_DESCRIPTOR);
        return NULL;
    }
    shoal_system *system = unless_there ? shoal_system_find(world, desc.name) : NULL;
    if (!system || !system->bound)
        sh_system_add(world, sh_origin_at(world, site), &desc, &system);
    return system;
}

shoal_system *shoal_system_add_at(shoal_world *world, const shoal_system_desc *desc,
                                  size_t desc_size, const char *site) {
    return add_system(world, desc, desc_size, false, site);
}

shoal_system *shoal_system_ensure_at(shoal_world *world, const shoal_system_desc *desc,
                                     size_t desc_size, const char *site) {
    return add_system(world, desc, desc_size, true, site);
}

shoal_system *shoal_system_find_at(shoal_world *world, const char *name, const char *site) {
    shoal_system *system = sh_enter(world, site) || !name ? NULL : sh_system_named(world, name);
    return system && system->added ? system : NULL;
}

static shoal_status enter_system(shoal_system *system, const char *site) {
    SH_TRY(sh_enter_to_act(system ? system->world : NULL, site));
    if (!system->local)
        SH_TRY(sh_check_deed(system->world, site, "change a simulated system"));
    return system->added ? SHOAL_OK
                         : sh_refuse(system->world, SHOAL_ERROR_UNKNOWN_SYSTEM, site,
                                     "system %s has been removed", system->name);
}

shoal_status shoal_system_remove_at(shoal_system *system, const char *site) {
    SH_TRY(enter_system(system, site));
    if (system->built_in)
        return sh_refuse(system->world, SHOAL_ERROR_MANAGED, site,
                         "%s is part of every frame; switch it off instead", system->name);
    if (system->resuming)
        return sh_refuse(system->world, SHOAL_ERROR_REENTRANT, site,
                         "the frame stopped inside %s; finish it first", system->name);
    sh_system_remove(system);
    return SHOAL_OK;
}

shoal_status shoal_system_enable_at(shoal_system *system, bool on, const char *site) {
    SH_TRY(enter_system(system, site));
    system->progress.enabled = on;
    return SHOAL_OK;
}

shoal_status shoal_system_watch_at(shoal_system *system, const shoal_query *query, bool required,
                                   const char *site) {
    SH_TRY(enter_system(system, site));
    return sh_system_watch(system, sh_origin_at(system->world, site), query, required);
}

void *shoal_system_user(const shoal_system *system) {
    return system ? system->request.sweep.data : NULL;
}

void *shoal_system_state_at(shoal_system *system, const shoal_type *declared, const char *site) {
    sh_type *type;
    if (sh_enter(system ? system->world : NULL, site) ||
        sh_use_type(system->world, declared, site, &type))
        return NULL;
    const shoal_system *caller = system->world->current;
    if (caller && caller->local != system->local && !caller->nondeterministic) {
        sh_refuse(system->world, SHOAL_ERROR_LOCAL, site,
                  "cannot open the state of %s, since only one of the two systems is local",
                  system->name);
        return NULL;
    }
    if (type == system->state_type)
        return system->state;
    sh_refuse(system->world, SHOAL_ERROR_MISSING_COMPONENT, site,
              "system %s has no state %s; name it as `state` in the descriptor", system->name,
              type->name);
    return NULL;
}

/* A name that has been shown must outlive its system. False if there is no memory for that. */
static bool keep_names(shoal_world *world) {
    sh_for (shoal_system *, system, world->systems.added)
        if (!(*system)->lasting_name &&
            !((*system)->lasting_name = sh_intern(&world->heap, &world->strings, (*system)->name)))
            return false;
    return true;
}

static void visit_members(const shoal_system *group, uint32_t depth, shoal_system_info_fn visit,
                          void *user) {
    sh_for (shoal_system *const, member, group->order) {
        const shoal_system *system = *member;
        if (!system->added || system->group != group)
            continue;
        sh_tally tally = system->kind == SHOAL_BARRIER ? system->queue.tally : system->tally;
        visit(&(shoal_system_info){system->lasting_name, system->kind, depth,
                                   system->progress.enabled, system->progress.runs, system->skips,
                                   system->update_ns, sh_atomic_load64(&system->job_ns),
                                   tally.played, tally.skipped, system->wait_ns, system->local,
                                   system->nondeterministic, sh_is_in_steps(system)},
              user);
        visit_members(system, depth + 1, visit, user);
    }
}

shoal_status shoal_world_each_system_at(shoal_world *world, shoal_system_info_fn visit, void *user,
                                        const char *site) {
    SH_TRY(sh_enter_to_act(world, site));
    if (!visit)
        return sh_refuse(world, SHOAL_ERROR_ARGUMENT, site, "the callback is null");
    if (!world->callbacks && !world->interrupted)
        SH_TRY(sh_order_systems(world, (sh_origin){0}));
    if (!keep_names(world))
        return sh_refuse(world, SHOAL_ERROR_OUT_OF_MEMORY, site,
                         "out of memory for the systems' names");
    world->iterating++;
    visit_members(&world->systems.root, 0, visit, user);
    world->iterating--;
    return SHOAL_OK;
}
