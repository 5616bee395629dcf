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
#include "store/set.h"

shoal_entity sh_create_directly(sh_store *store, const shoal_value *values, size_t count);
shoal_entity sh_clone_directly(sh_store *store, shoal_entity source);
bool sh_destroy_directly(sh_store *store, shoal_entity entity);

/* `value` is null for the default. */
bool sh_add_directly(sh_store *store, shoal_entity entity, const shoal_type *declared,
                     const void *value);
bool sh_remove_directly(sh_store *store, shoal_entity entity, const shoal_type *declared);

/* Where an entity has a plain component in a column. The column is null in every other case. It
 * only looks, so it needs none of the above. */
static SH_ALWAYS_INLINE sh_place sh_find_plain_cell(const sh_store *store, shoal_entity entity,
                                                    const shoal_type *declared) {
    const sh_type *type = sh_type_seen(&store->types, declared);
    sh_location location = sh_locate(store, entity);
    if (SH_UNLIKELY(!type || location == SH_NOWHERE || !sh_is_plain(type)))
        return (sh_place){0};
    const sh_chunk *chunk = sh_chunk_at(store, location);
    return (sh_place){chunk, sh_find_column(chunk->archetype, type), sh_row(location)};
}

#endif
