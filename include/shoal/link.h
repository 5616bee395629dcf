/** @file
 * Links: entity fields that know what points at an entity, and what to do when it dies.
 *
 *     typedef struct { shoal_entity squad; } Member;
 *     SHOAL_COMPONENT(Member, SHOAL_LINK(squad, SHOAL_REMOVE_LINK));
 *
 * Write a link like any other field. In a buffer's items it gives many to many. A cleanup type
 * cannot have links, and a local one cannot destroy its source.
 *
 * An immediate destroy has applied the rules when it returns, and a playback applies them once,
 * after its last simulated command. Each applies them to every link whose target is not alive, so
 * one that was written to the dead gets its rule at the next barrier or destroy.
 *
 * Links and names are indexed from change stamps. So write through a pointer from shoal_edit(), or
 * a view from shoal_edit_buffer(), before the next call of this header.
 */
#ifndef SHOAL_LINK_H
#define SHOAL_LINK_H

#include "shoal/batch.h"
#include "shoal/query.h"

/** What happens to a link when its target dies, or begins to await cleanup. */
typedef enum shoal_link_rule {
    SHOAL_CLEAR_LINK = 1, /**< The field becomes null. */
    SHOAL_REMOVE_LINK,    /**< The component is removed; or from a buffer, the item. */
    SHOAL_DESTROY_SOURCE  /**< The entity that has the link is destroyed. */
} shoal_link_rule;

/** Describes an entity member as a link with a ::shoal_link_rule. */
#define SHOAL_LINK(member, rule) \
    SHOAL_ENTITY(member), SHOAL_CLAUSE_(SHOAL_CLAUSE_LINK, rule, 0, SHOAL_NULL)

/** A term that lets a job call shoal_lookup_sources() and shoal_lookup() for `T`. The job cannot
 * also write `T`. */
#define SHOAL_SOURCES(T) SHOAL_TERM(T, SHOAL_TERM_LOOKUP | SHOAL_TERM_READ | SHOAL_TERM_SOURCES)

/** The name of an entity. A scene gives each the name of its node. */
typedef struct shoal_name {
    char text[64]; /**< UTF-8, cut short if need be. */
} shoal_name;
/** Declares ::shoal_name. */
SHOAL_COMPONENT(shoal_name, SHOAL_TEXT(text));

/** Calls shoal_sources_at() for `T`. */
#define shoal_sources(world, target, T) shoal_sources_at(world, target, SHOAL_TYPE(T), SHOAL_HERE)
/** Calls shoal_lookup_sources_at() for `T`. */
#define shoal_lookup_sources(batch, target, T) \
    shoal_lookup_sources_at(batch, target, SHOAL_TYPE(T), SHOAL_HERE)
/** Calls shoal_find_at(). */
#define shoal_find(world, name) shoal_find_at(world, name, SHOAL_HERE)
/** Calls shoal_find_path_at(). */
#define shoal_find_path(world, from, path) shoal_find_path_at(world, from, path, SHOAL_HERE)

SHOAL_BEGIN_C

/** Lists the entities whose `type` links to `target`, in the order of their slots, once for each
 * such link, prefabs and disabled ones included. The array lasts until that type is next written,
 * or the next structural change. It is empty if the type has no links, which is reported, or if
 * memory runs out. Main thread. */
SHOAL_API shoal_entities shoal_sources_at(shoal_world *world, shoal_entity target,
                                          const shoal_type *type, const char *site);

/** Lists the same entities for a job that has the term SHOAL_SOURCES(), and otherwise reports and
 * lists none. The array lasts for the batch. In a job. */
SHOAL_API shoal_entities shoal_lookup_sources_at(shoal_batch *batch, shoal_entity target,
                                                 const shoal_type *type, const char *site);

/** Returns the entity with that ::shoal_name, or null. Of several it takes the lowest slot, and a
 * prefab only if there is no other. Main thread. */
SHOAL_API shoal_entity shoal_find_at(shoal_world *world, const char *name, const char *site);

/** Follows a path of names such as `Tank/Turret` down from the children of `from`, or with null,
 * from the entities that have no parent. Each step takes the first child of that name. From null it
 * tries each root of the first name, and prefers what is no prefab. Returns null if there is no
 * such entity. Main thread. */
SHOAL_API shoal_entity shoal_find_path_at(shoal_world *world, shoal_entity from, const char *path,
                                          const char *site);

SHOAL_END_C

#endif
