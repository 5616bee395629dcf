#include "store/shortcut.h"

sh_archetype *sh_archetype_with_key(const sh_store *store, uint64_t key) {
    uint32_t id = sh_map_get(&store->archetypes_by_key, key);
    return id == SH_ABSENT ? NULL : store->archetypes.items[id];
}

static bool differ_only_in(const sh_archetype *fewer, const sh_archetype *more,
                           const sh_type *type) {
    if (!fewer || !more || more->column_count != fewer->column_count + 1 ||
        !sh_find_column(more, type))
        return false;
    const sh_column *other = more->columns;
    sh_for_columns (column, fewer) {
        other += other->type == type;
        if (other->type != column->type ||
            (column->shared && !sh_values_equal(column->type, column->shared, other->shared)))
            return false;
        other++;
    }
    return true;
}

/* An archetype's key is a sum over its types, so those of its neighbours follow from it. */
static void find_neighbour(const sh_store *store, const sh_type *type, sh_shortcut *shortcut) {
    const sh_archetype *from = shortcut->from;
    sh_archetype *other = sh_archetype_with_key(store, shortcut->has ? from->key - type->name_hash
                                                                     : from->key + type->name_hash);
    if (!(shortcut->has ? differ_only_in(other, from, type) : differ_only_in(from, other, type)))
        return;
    shortcut->neighbour = other;
    shortcut->column = sh_find_column(shortcut->has ? from : other, type);
}

SH_NOINLINE const sh_shortcut *sh_learn_shortcut(sh_store *store, const sh_archetype *from,
                                                 const shoal_type *declared) {
    static const sh_shortcut unknown;
    sh_type *type =
        declared ? sh_type_seen(&store->types, declared) : store->types.all.items[SH_PREFAB];
    if (!type)
        return &unknown;
    const sh_column *own = sh_find_column(from, type);
    sh_shortcut *shortcut = sh_shortcut_place(store, from, declared);
    *shortcut =
        (sh_shortcut){.from = from, .declared = declared, .column = own, .has = own != NULL};
    shortcut->readable = sh_is_plain(type) ? own : NULL;
    shortcut->settable = type->reference_count ? NULL : shortcut->readable;
    shortcut->type = sh_is_ordinary(type) && !(from->traits & SH_HAS_DESTROYED) ? type : NULL;
    if (shortcut->type || type->id == SH_PREFAB)
        find_neighbour(store, type, shortcut);
    return shortcut;
}
