#include "model/stage.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void complain(stage *s, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!s->fault[0])
        vsnprintf(s->fault, sizeof s->fault, format, arguments);
    va_end(arguments);
}

/* Random calls make the mistakes that are listed here, and no others. */
static void hear(const shoal_diagnostic *diagnostic, void *user) {
    stage *s = user;
    switch (diagnostic->code) {
    case SHOAL_ERROR_OUT_OF_MEMORY:
        if (s->memory)
            s->memory->fail_at = 0;
        break;
    case SHOAL_ERROR_DEAD_ENTITY:
    case SHOAL_ERROR_MISSING_COMPONENT:
    case SHOAL_ERROR_PARENT_CYCLE:
    case SHOAL_ERROR_PREFAB_PARENT:
        break;
    default:
        complain(s, "%s", diagnostic->message);
    }
}

void open_world(stage *s, shoal_world_desc desc) {
    desc.on_diagnostic = hear;
    desc.diagnostic_user = s;
    desc.max_entities = (uint32_t)s->slots - 1;
    s->world = shoal_world_create(&desc);
    if (!s->world)
        s->world = shoal_world_create(&desc);
}

/* Here and elsewhere a second try follows, since a test may let memory run out once. */
void add_system(stage *s, shoal_system_desc desc) {
    for (int tries = 0; tries < 2; tries++)
        if (shoal_system_add(s->world, &desc))
            return;
    complain(s, "%s cannot be added", desc.name);
}

static void note_living(shoal_batch *batch) {
    shoal_entity *by_slot = shoal_batch_data(batch);
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        shoal_entity entity = shoal_batch_entities(batch)[i];
        if (shoal_alive(shoal_batch_world(batch), entity))
            by_slot[slot_of(entity)] = entity;
    }
}

void find_living(stage *s, shoal_entity *by_slot) {
    shoal_job_desc job = {.run = note_living,
                          .query = SHOAL_QUERY(SHOAL_TERM(shoal_prefab, SHOAL_TERM_OPTIONAL),
                                               SHOAL_TERM(shoal_disabled, SHOAL_TERM_OPTIONAL)),
                          .data = by_slot};
    memset(by_slot, 0, s->slots * sizeof *by_slot);
    if (shoal_each(s->world, &job) != SHOAL_OK)
        shoal_each(s->world, &job);
}

void list_living(stage *s) {
    find_living(s, s->living);
    s->living_count = 0;
    for (size_t slot = 0; slot < s->slots; slot++)
        if (!shoal_is_null(s->living[slot]))
            s->living[s->living_count++] = s->living[slot];
}

shoal_entity someone(const stage *s, dice *source) {
    uint32_t index = roll(source, (uint32_t)s->living_count);
    return s->living_count ? s->living[index] : (shoal_entity){0};
}
