/* Finding the types of shoal/type.h by name. */
#include "api/guard.h"
#include "snapshot/image.h"

const shoal_type_info *shoal_type_by_name_at(shoal_world *world, const char *name,
                                             const char *site) {
    if (sh_enter(world, site))
        return NULL;
    if (!name) {
        sh_refuse(world, SHOAL_ERROR_ARGUMENT, site, "the name of the type is null");
        return NULL;
    }
    const sh_type *type = sh_type_named(&world->store.types, name);
    if (!type)
        type = sh_type_formerly(&world->store.types, name);
    return type ? &type->info : NULL;
}
