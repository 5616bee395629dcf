/* The rule that whatever was created, moved or written passes a change filter, even if a later
 * command of the same buffer undid it. Each part has a
 * system that notes what its filter passes, late in the frame. */
#ifndef TEST_CHANGES_H
#define TEST_CHANGES_H

#include "model/model.h"

typedef struct watcher {
    shoal_entity *passed;
    size_t count, capacity;
} watcher;

typedef struct watchers {
    watcher of[PART_COUNT];
} watchers;

/* `all` must stay where it is until the world is destroyed. */
void add_watchers(watchers *all, shoal_world *world);
void free_watchers(watchers *all);
/* Call it ahead of each frame. */
void clear_watchers(watchers *all);
size_t count_passed(const watchers *all);
void absorb_passed(const watchers *all, uint64_t *digest);

/* Null if the frame's filters passed all that the model has changed, which then counts as seen.
 * The model must have matched its handles. */
const char *missed_change(const watchers *all, model *m);

#endif
