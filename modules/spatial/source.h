/* Where a build finds its points: checking a descriptor, and reading the rows. */
#ifndef SH_SPATIAL_SOURCE_H
#define SH_SPATIAL_SOURCE_H

#include "spatial/index.h"

typedef struct sh_point_source {
    shoal_field_of position, team;
    bool counts_axis[3];
    const shoal_field *team_field; /* Null if there are no teams. */
    bool team_is_shared;
} sh_point_source;

/* Fills `source`, and the query that reads it. False, and reported, if the descriptor is wrong. */
bool sh_open_point_source(const shoal_spatial *index, const shoal_spatial_desc *desc,
                          const char *site, sh_point_source *source, shoal_query *query);

/* Copies a batch to the index's arrays, each row at its own number. */
void sh_read_points(shoal_spatial *index, const sh_point_source *source, shoal_batch *batch,
                    const char *site);

#endif
