/* Both states go into scratch worlds, so that neither has systems or local components that the
 * other lacks, and the game's own world never holds a stranger's state. */
#include "netplay/desync.h"

#include "shoal/world.h"
#include "support/text.h"

static void keep_text(char *to, size_t size, const char *text) {
    snprintf(to, size, "%s", text ? text : "");
    make_harmless(to);
}

static bool keep_difference(const shoal_difference *difference, void *user) {
    sh_finding *finding = user;
    finding->entity = difference->entity;
    keep_text(finding->message, sizeof finding->message, difference->message);
    keep_text(finding->component, sizeof finding->component, difference->component);
    keep_text(finding->field, sizeof finding->field, difference->field);
    keep_text(finding->system, sizeof finding->system, difference->system);
    return false;
}

static void stay_quiet(const shoal_diagnostic *diagnostic, void *user) {
    (void)diagnostic;
    (void)user;
}

static shoal_world *open_scratch(shoal_world *world, const void *bytes, size_t size) {
    shoal_world *scratch = shoal_world_create(&(shoal_world_desc){
        .threads = 1, .allocator = shoal_world_allocator(world), .on_diagnostic = stay_quiet});
    if (!scratch || !shoal_world_import(scratch, bytes, size))
        return scratch;
    shoal_world_destroy(scratch);
    return NULL;
}

void sh_compare_states(shoal_world *world, const shoal_snapshot *ours, const void *theirs,
                       size_t their_size, sh_finding *finding) {
    size_t our_size = 0;
    const void *our_bytes = shoal_snapshot_bytes(ours, &our_size);
    shoal_world *a = open_scratch(world, our_bytes, our_size);
    shoal_world *b = open_scratch(world, theirs, their_size);
    if (!a || !b)
        keep_text(finding->message, sizeof finding->message, "the states could not be opened");
    else if (!shoal_world_diff(a, b, keep_difference, finding))
        keep_text(finding->message, sizeof finding->message,
                  "no entity differs, so look at the order of rows, and at the state and switches "
                  "of systems");
    shoal_world_destroy(a);
    shoal_world_destroy(b);
}
