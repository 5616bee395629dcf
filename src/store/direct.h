/* The direct path: one row made, moved or destroyed at once, with no plan, spawn or scratch.
 *
 * It takes only what is usual: flat types, an entity with no relatives or cleanup to see to, and an
 * archetype that is there and has room. So it never allocates and never reports. For anything else
 * a function changes nothing and returns false or null, and its caller goes the general way, which
 * gives the same handles, rows and stamps. tests/core/test_direct.c holds the two together.
 *
 * No job may be running, and the store must not poison its rows.
 */
#ifndef SH_DIRECT_H
#define SH_DIRECT_H

#include "shoal/entity.h"
#include "store/store.h"

shoal_entity sh_create_directly(sh_store *store, const shoal_value *values, size_t count);
shoal_entity sh_clone_directly(sh_store *store, shoal_entity source);
bool sh_destroy_directly(sh_store *store, shoal_entity entity);

/* `value` is null for the default. */
bool sh_add_directly(sh_store *store, shoal_entity entity, const shoal_type *declared,
                     const void *value);
bool sh_remove_directly(sh_store *store, shoal_entity entity, const shoal_type *declared);

#endif
