/* A step in the model. A playback is the same steps one by one. */
#include "model/step.h"

static int model_entity(const pair *p, reference which) {
    return which < 0 ? p->steps[-1 - which].id : which;
}

shoal_status expect_room(const pair *p, const step *s, size_t count) {
    int source = s->change.verb == CREATE ? 0 : model_entity(p, s->target);
    if (s->change.verb == INSTANTIATE && !model_alive(&p->model, source))
        return SHOAL_ERROR_DEAD_ENTITY;
    return model_has_room(&p->model, source, count) ? SHOAL_OK : SHOAL_ERROR_LIMIT;
}

int expect_spawn(pair *p, const step *s) {
    return s->change.verb == CREATE ? model_create(&p->model)
                                    : model_instantiate(&p->model, model_entity(p, s->target));
}

shoal_status expect_edit(pair *p, const step *s, uint32_t index) {
    edit change = s->change;
    change.value.entity = model_entity(p, s->other);
    if (s->way == ON_QUERY || s->way == BY_ROWS)
        return model_edit_all(&p->model, s->which, change);
    if (s->way == AS_ARRAY)
        return model_edit_many(&p->model, s->target, s->repeat, change);
    return model_edit(&p->model, model_entity(p, s->target + (int)index), change);
}

static void count_command(playback *result, shoal_status status) {
    *(status ? &result->skipped : &result->played) += 1;
}

static void take_handle(pair *p, playback *result, int id, shoal_entity placeholder) {
    shoal_entity handle = shoal_resolve(p->world, placeholder);
    if (shoal_is_null(handle) != (id == NOBODY))
        result->fault = id == NOBODY ? "a placeholder stands for what should have been refused"
                                     : "a placeholder stands for nothing";
    else if (id != NOBODY)
        p->model.all[id].handle = handle;
}

/* A child is a part of the clone as it was made, whatever happens before it is asked for. */
static void expect_children(pair *p, playback *result, const step *clone) {
    reference made = made_by((uint32_t)(clone - p->steps));
    for (step *s = p->steps; s < p->steps + p->step_count; s++) {
        if (s->change.verb != CHILD || s->target != made)
            continue;
        bool found = clone->id != NOBODY && model_holds(&p->model, clone->target, s->other);
        s->id = found ? p->model.all[s->other].copy : NOBODY;
        take_handle(p, result, s->id, s->made);
    }
}

static void expect_spawns(pair *p, playback *result, step *s) {
    shoal_status status = s->way == AS_ARRAY ? expect_room(p, s, s->repeat) : SHOAL_OK;
    for (uint32_t i = 0; i < s->repeat; i++) {
        if (s->way != AS_ARRAY)
            status = expect_room(p, s, 1);
        if (status == SHOAL_ERROR_LIMIT)
            result->status = status;
        int id = status ? NOBODY : expect_spawn(p, s);
        count_command(result, status);
        take_handle(p, result, id, shoal_nth(s->made, i));
        if (i == 0) {
            s->id = id;
            expect_children(p, result, s);
        }
        if (s->numbers)
            count_command(result, model_edit(&p->model, id,
                                             (edit){ADD_VALUE, s->numbered, {(int32_t)i, 0}, 1}));
    }
}

/* No local part may decide what a command does to the simulation. */
static bool crosses_the_line(const step *s) {
    bool names_local = false;
    for (size_t i = 0; s->way == ON_QUERY && i < MOST_DEMANDS; i++)
        names_local |= s->which.demands[i].role && part_is(s->which.demands[i].part, LOCAL);
    return names_local && !is_local(s);
}

static void expect_commands(pair *p, playback *result, step *s) {
    if (is_spawn(s->change.verb))
        expect_spawns(p, result, s);
    else if (crosses_the_line(s))
        count_command(result, SHOAL_ERROR_LOCAL);
    else if (s->change.verb != CHILD)
        for (uint32_t i = 0; i < s->repeat; i++)
            count_command(result, expect_edit(p, s, i));
}

playback expect_playback(pair *p) {
    playback result = {0};
    for (step *s = p->steps; s < p->steps + p->step_count; s++)
        if (!is_local(s))
            expect_commands(p, &result, s);
    for (step *s = p->steps; s < p->steps + p->step_count; s++)
        if (is_local(s) && !s->dropped)
            expect_commands(p, &result, s);
    return result;
}
