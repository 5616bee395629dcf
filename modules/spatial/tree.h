/* Making the tree from the rows that were read. The steps come in the order of their use. */
#ifndef SH_SPATIAL_TREE_H
#define SH_SPATIAL_TREE_H

#include "spatial/index.h"

/* Closes the gaps that rows which were left out have left among the points, and lays out the
 * levels for the rest. */
void sh_start_tree(shoal_spatial *index, size_t rows);

/* Divides the `span` places from `first` between their two halves. `span` is a power of two that
 * divides `first`, and may reach past the last point. */
void sh_halve_span(shoal_spatial *index, size_t first, size_t span);

/* Halves such a span again and again, and fills its leaves and their boxes. */
void sh_grow_subtree(shoal_spatial *index, size_t first, size_t span);

/* Works out the boxes above those of the leaves. */
void sh_finish_tree(shoal_spatial *index);

#endif
