/* The five components of a prefab, for the workloads that copy or check all of its 112 bytes. */
#ifndef BENCH_PREFAB_H
#define BENCH_PREFAB_H

#include "bench.h"

typedef struct prefab {
    Position position;
    Rotation rotation;
    Scale scale;
    Matrix matrix;
    Identity identity;
} prefab;

enum { PREFAB_PARTS = 5, CLONED = 7 /* The number whose values the clones have. */ };

/* Where each component lies in a prefab. */
static const struct {
    size_t offset, size;
} prefab_parts[PREFAB_PARTS] = {{offsetof(prefab, position), sizeof(Position)},
                                {offsetof(prefab, rotation), sizeof(Rotation)},
                                {offsetof(prefab, scale), sizeof(Scale)},
                                {offsetof(prefab, matrix), sizeof(Matrix)},
                                {offsetof(prefab, identity), sizeof(Identity)}};

static inline prefab values_for(uint32_t number) {
    Position position = position_for(number);
    prefab values = {
        position, {0, 0, 0, position.x}, {1, 1, position.x}, {{position.x}}, {number, 1}};
    return values;
}

static inline void tally_prefab(tally *total, const Position *position, const Rotation *rotation,
                                const Scale *scale, const Matrix *matrix,
                                const Identity *identity) {
    total->entities++;
    total->x += position->x + rotation->w + scale->z + matrix->value[0];
    total->lives += identity->lives;
    total->marks += identity->number;
}

/* The tally of so many clones, or of as many entities with values of their own. */
static inline tally expected_prefabs(uint32_t count, bool clones) {
    tally total = {0, 0, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        prefab p = values_for(clones ? (uint32_t)CLONED : i);
        tally_prefab(&total, &p.position, &p.rotation, &p.scale, &p.matrix, &p.identity);
    }
    return total;
}

#endif
