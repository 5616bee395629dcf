#include "system/locality.h"

shoal_status sh_refuse_crossing(const shoal_system *system, const char *site, const sh_type *type) {
    sh_problem problem = {SHOAL_ERROR_LOCAL, {site, system->name, 0}, .type = type->name};
    if (system->local)
        return sh_report(&system->world->reporter, problem,
                         "a local system cannot write %s, which is simulated; declare the type "
                         "SHOAL_LOCAL, or leave it to a simulated system",
                         type->name);
    return sh_report(&system->world->reporter, problem,
                     "a simulated system cannot use %s, which is local; make the system `local`, "
                     "or declare it `nondeterministic`",
                     type->name);
}

shoal_status sh_check_terms(const shoal_system *system, const char *site, const sh_query *query) {
    for (uint32_t i = 0; system && i < query->count; i++) {
        const sh_term *term = &query->terms[i];
        SH_TRY(sh_check_use(system, site, term->type, term->flags & SHOAL_TERM_WRITE));
        if ((term->flags & SHOAL_TERM_CONFIRMED) && !system->local)
            return sh_report(
                &system->world->reporter,
                (sh_problem){SHOAL_ERROR_LOCAL, {site, system->name, 0}, .type = term->type->name},
                "only a local system can wait for %s to be confirmed", term->type->name);
    }
    return SHOAL_OK;
}

shoal_status sh_check_deed(shoal_world *world, const char *site, const char *deed) {
    if (!world->current || !world->current->local)
        return SHOAL_OK;
    return sh_report(&world->reporter,
                     (sh_problem){.code = SHOAL_ERROR_LOCAL, .origin = sh_origin_at(world, site)},
                     "a local system cannot %s; leave that to a simulated system or the host",
                     deed);
}
