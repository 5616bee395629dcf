/* The line between simulated and local state. Each of these reports what it refuses. */
#ifndef SH_LOCALITY_H
#define SH_LOCALITY_H

#include "system/world.h"

SH_COLD shoal_status sh_refuse_crossing(const shoal_system *system, const char *site,
                                        const sh_type *type);

/* Whether a system, or with null the host, may use a type in that way. */
static inline shoal_status sh_check_use(const shoal_system *system, const char *site,
                                        const sh_type *type, bool write) {
    if (SH_LIKELY(!system || system->local == sh_is_local(type)))
        return SHOAL_OK;
    bool allowed = system->local ? !write : system->nondeterministic;
    return allowed ? SHOAL_OK : sh_refuse_crossing(system, site, type);
}

shoal_status sh_check_terms(const shoal_system *system, const char *site, const sh_query *query);

/* Refuses a local system anything else that changes the simulation, which `deed` names. */
shoal_status sh_check_deed(shoal_world *world, const char *site, const char *deed);

#endif
