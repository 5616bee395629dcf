/* Disabled ancestors of enabled entities.
 *
 * The jobs of a pass do not see disabled entities, whose matrices therefore rest. But an enabled
 * child needs its parent's matrix to be right. That is rare, so the main thread computes each such
 * parent from the top of its lineage down, and the change stamps then carry it to the children.
 */
#ifndef SH_DISABLED_H
#define SH_DISABLED_H

#include "shoal/transform.h"

/* What one pass remembers, in the frame's memory, so that it visits no ancestor twice. */
typedef struct sh_lineages {
    shoal_world *world;
    unsigned char *visited; /* A bit for each slot. */
    shoal_entity *stack;
    size_t visited_bytes, stack_bytes;
} sh_lineages;

/* False only if none of the `children` has a disabled parent with a matrix. */
bool sh_parents_may_be_disabled(shoal_world *world, const shoal_query *children);

/* If the entity is disabled, makes its matrix right, and those that it follows from. False, and
 * reported, if there is no memory. */
bool sh_place_if_disabled(sh_lineages *lineages, shoal_entity entity);

#endif
