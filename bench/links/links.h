/* `links`: each entity is a source that points at a random target, of which there are a tenth as
 * many. A round retargets a tenth of the sources, destroys 1% of the targets, and visits the
 * sources of every target that is left. The time is for each source.
 *
 * The dead targets are replaced between rounds. Their sources point at nothing until they are next
 * retargeted. */
#ifndef BENCH_LINKS_H
#define BENCH_LINKS_H

#include "../bench.h"

enum { RETARGET_EVERY = 10, DESTROY_EVERY = 100 };

static inline uint32_t target_count(const setting *s) {
    return s->entities / 10;
}

static inline uint32_t first_target(const setting *s, uint32_t source) {
    return (uint32_t)((uint64_t)scramble(source, 0) * target_count(s) >> 32);
}

/* A source is retargeted in the rounds that equal its number, modulo RETARGET_EVERY. */
static inline uint32_t target_for(const setting *s, uint32_t source, uint32_t round) {
    return (uint32_t)((uint64_t)scramble(source, round + 1) * target_count(s) >> 32);
}

static inline bool target_dies(uint32_t target, uint32_t round) {
    return target % DESTROY_EVERY == round % DESTROY_EVERY;
}

/* A visit reads only the source's handle. Sources are made in a row, so that gives its number. */
static inline void visit_source(tally *total, uint32_t target, uint32_t source) {
    total->entities++;
    total->marks += source ^ target;
}

#ifdef __cplusplus
extern "C" {
#endif

extern const library links_shoal, links_flecs;

#ifdef __cplusplus
}
#endif

#endif
