/* The floor: plain arrays on one thread, with no handles, no commands and no checks. */
#include "bench.h"

#include <stdlib.h>
#include <string.h>

#if defined(__linux__)
#include <sys/mman.h>
#endif

typedef struct state {
    setting s;
    uint32_t count, extra_count;
    Position *position;
    Rotation *rotation;
    Scale *scale;
    Matrix *matrix;
    Identity *identity;
    Velocity *velocity;
    Cargo *cargo;
    Extra *extra;
    uint32_t *index; /* The row that owns each extra, or each node's parent. */
    char *block, *copy;
    size_t payload;
    double read;
} state;

/* Huge pages, as Shoal's chunks have. */
static char *allocate_pages(size_t size) {
    char *block = allocate_or_exit(size + 4096, 1);
#if defined(MADV_HUGEPAGE)
    madvise(block + (4096 - (uintptr_t)block % 4096), size, MADV_HUGEPAGE);
#endif
    return block;
}

static void *next_column(state *b, size_t size) {
    char *column = b->block + b->payload;
    b->payload += (size * b->s.entities + 63) / 64 * 64;
    return column;
}

/* The same steps as a spawn takes, a column at a time. */
static void spawn_rows(state *b, uint32_t count) {
    b->count = count;
    for (uint32_t i = 0; i < count; i++)
        b->position[i] = position_for(i);
    for (uint32_t i = 0; i < count; i++)
        b->rotation[i] = (Rotation){0, 0, 0, 1};
    for (uint32_t i = 0; i < count; i++)
        b->scale[i] = (Scale){1, 1, 1};
    for (uint32_t i = 0; i < count; i++)
        b->matrix[i] = (Matrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    for (uint32_t i = 0; i < count; i++)
        b->identity[i] = (Identity){i, 0};
}

static void *open_arrays(const setting *s) {
    workload kind = s->workload;
    if (kind == SPAWN_MIXED || kind == SPAWN_TREE || kind == REMOVE || kind == TAG ||
        kind == TOGGLE)
        return NULL;
    state *b = allocate_or_exit(1, sizeof *b);
    *b = (state){.s = *s, .block = allocate_pages((size_t)s->entities * 176 + 1024)};
    b->extra = next_column(b, sizeof(Extra));
    b->index = next_column(b, sizeof(uint32_t));
    b->position = next_column(b, sizeof(Position));
    b->rotation = next_column(b, sizeof(Rotation));
    b->scale = next_column(b, sizeof(Scale));
    b->matrix = next_column(b, sizeof(Matrix));
    b->identity = next_column(b, sizeof(Identity));
    b->velocity = next_column(b, sizeof(Velocity));
    b->cargo = next_column(b, sizeof(Cargo));
    b->payload -= (size_t)((char *)b->position - b->block);
    b->copy = kind == SNAPSHOT ? allocate_pages(b->payload) : NULL;
    spawn_rows(b, s->entities);
    for (uint32_t i = 0; i < s->entities; i++) {
        uint32_t node = i % TREE_NODES;
        b->velocity[i].x = 1;
        b->index[i] = node ? i - node + (node - 1) / 2 : i;
        if (kind == TRANSFORMS && node)
            b->position[i].x = 1;
    }
    return b;
}

static void prepare_arrays(void *context, uint32_t round) {
    state *b = context;
    (void)round;
    b->extra_count = 0;
    if (b->s.workload == DESTROY)
        spawn_rows(b, b->s.entities);
}

static void move_rows(Position *restrict position, const Velocity *velocity, size_t count) {
    for (size_t i = 0; i < count; i++)
        advance(&position[i], &velocity[i]);
}

static void remove_row(state *b, uint32_t i) {
    uint32_t last = --b->count;
    b->position[i] = b->position[last];
    b->rotation[i] = b->rotation[last];
    b->scale[i] = b->scale[last];
    b->matrix[i] = b->matrix[last];
    b->identity[i] = b->identity[last];
    b->velocity[i] = b->velocity[last];
    b->cargo[i] = b->cargo[last];
}

static void churn_rows(state *b, uint32_t round) {
    move_rows(b->position, b->velocity, b->count);
    for (uint32_t i = 0; i < b->count; i++) {
        if (!dies(b->identity[i].number, round))
            continue;
        b->identity[i].lives++;
        b->rotation[i] = (Rotation){0, 0, 0, 1};
        b->scale[i] = (Scale){1, 1, 1};
        b->matrix[i] = (Matrix){{1}};
        b->velocity[i] = (Velocity){1, 0, 0};
        b->cargo[i] = (Cargo){{0}};
    }
}

static inline Matrix local_matrix(Position t, Rotation q, Scale s) {
    float x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    return (Matrix){{(1 - (q.y * y2 + q.z * z2)) * s.x, (q.x * y2 + q.w * z2) * s.x,
                     (q.x * z2 - q.w * y2) * s.x, 0, (q.x * y2 - q.w * z2) * s.y,
                     (1 - (q.x * x2 + q.z * z2)) * s.y, (q.y * z2 + q.w * x2) * s.y, 0,
                     (q.x * z2 + q.w * y2) * s.z, (q.y * z2 - q.w * x2) * s.z,
                     (1 - (q.x * x2 + q.y * y2)) * s.z, 0, t.x, t.y, t.z, 1}};
}

static inline void multiply(float *restrict out, const float *restrict p, const float *l) {
    for (size_t i = 0; i < 4; i++) {
        out[i] = p[i] * l[0] + p[4 + i] * l[1] + p[8 + i] * l[2];
        out[4 + i] = p[i] * l[4] + p[4 + i] * l[5] + p[8 + i] * l[6];
        out[8 + i] = p[i] * l[8] + p[4 + i] * l[9] + p[8 + i] * l[10];
        out[12 + i] = p[i] * l[12] + p[4 + i] * l[13] + p[8 + i] * l[14] + p[12 + i];
    }
}

static void transform_rows(const state *b) {
    for (uint32_t i = 0; i < b->count; i++) {
        Matrix local = local_matrix(b->position[i], b->rotation[i], b->scale[i]);
        if (b->index[i] == i)
            b->matrix[i] = local;
        else
            multiply(b->matrix[i].value, b->matrix[b->index[i]].value, local.value);
    }
}

static void run_arrays(void *context, uint32_t round) {
    state *b = context;
    double sum = 0;
    switch (b->s.workload) {
    case SPAWN:
        spawn_rows(b, b->s.entities);
        break;
    case ADD:
        for (uint32_t i = 0; i < b->count; i++)
            if (in_half(b->identity[i].number, round)) {
                b->index[b->extra_count] = i;
                b->extra[b->extra_count++] = (Extra){1, 2, 3};
            }
        break;
    case DESTROY:
        for (uint32_t i = b->count; i-- > 0;)
            if (in_half(b->identity[i].number, round))
                remove_row(b, i);
        break;
    case GET:
        for (uint32_t i = 0; i < b->count; i++)
            sum += b->position[b->s.shuffled[i]].x;
        b->read = sum;
        break;
    case CHURN:
        churn_rows(b, round);
        break;
    case SYSTEMS:
        for (size_t i = 0; i < (size_t)SYSTEM_FRAMES * SYSTEM_COUNT; i++)
            move_rows(b->position + i % SYSTEM_COUNT * SYSTEM_ENTITIES,
                      b->velocity + i % SYSTEM_COUNT * SYSTEM_ENTITIES, SYSTEM_ENTITIES);
        break;
    case TRANSFORMS:
        transform_rows(b);
        break;
    case SNAPSHOT:
        memcpy(b->copy, b->position, b->payload);
        __asm__ volatile(""
                         :
                         :
                         : "memory"); /* Without this, the compiler could drop the copy back. */
        memcpy(b->position, b->copy, b->payload);
        break;
    default:
        move_rows(b->position, b->velocity, b->count);
    }
}

static tally count_arrays(void *context) {
    const state *b = context;
    tally total = {.entities = b->count, .x = b->read};
    for (uint32_t i = 0; i < b->count && b->s.workload != GET; i++) {
        total.x += b->s.workload == TRANSFORMS ? b->matrix[i].value[12] : b->position[i].x;
        total.lives += b->identity[i].lives;
        total.marks += i < b->extra_count ? b->index[i] : 0;
    }
    return total;
}

static void close_arrays(void *context) {
    state *b = context;
    free(b->block);
    free(b->copy);
    free(b);
}

const library floor_library = {"floor",    open_arrays,  prepare_arrays,
                               run_arrays, count_arrays, close_arrays};
