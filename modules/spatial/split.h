/* Dividing points in two. */
#ifndef SH_SPATIAL_SPLIT_H
#define SH_SPATIAL_SPLIT_H

#include "spatial/index.h"

/* Reorders the points so that, along an axis on which they spread widely, none before `middle` is
 * above any from there on. The order that results depends on nothing but the arguments. */
void sh_split_points(sh_point *points, size_t count, size_t middle);

#endif
