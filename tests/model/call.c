/* A step done at once: by calls, through pointers, or by a job outside any frame. */
#include "model/step.h"

#include <string.h>

/* Spawning. */

static shoal_status call_spawn(pair *p, const step *s, size_t count) {
    shoal_entity source = real_entity(p, s->target);
    bool clones = s->change.verb == INSTANTIATE;
    if (s->way == AS_ARRAY)
        return clones ? shoal_instantiate_many(p->world, source, count, p->handles)
                      : shoal_create_many(p->world, NULL, count, p->handles);
    p->handles[0] = clones ? shoal_instantiate(p->world, source) : shoal_create(p->world);
    return shoal_is_null(p->handles[0]) ? shoal_world_last_error(p->world) : SHOAL_OK;
}

static const char *call_spawns(pair *p, const step *s) {
    uint32_t each = s->way == AS_ARRAY ? s->repeat : 1;
    for (uint32_t done = 0; done < s->repeat; done += each) {
        shoal_status status = call_spawn(p, s, each);
        if (status != expect_room(p, s, each))
            return "a spawn's status differs";
        for (uint32_t i = 0; !status && i < each; i++) {
            int id = expect_spawn(p, s);
            p->model.all[id].handle = p->handles[i];
        }
    }
    return NULL;
}

/* Edits that return a status. */

static shoal_status call_on_query(pair *p, const step *s, const items *given) {
    const shoal_type *type = type_of(s->change.part);
    shoal_query query = real_query(&s->which);
    if (s->change.verb == DESTROY)
        return shoal_destroy_all(p->world, &query);
    if (s->change.verb == REMOVE)
        return shoal_remove_all_at(p->world, &query, type, NULL);
    return shoal_add_all_at(p->world, &query, type, s->change.verb == ADD ? NULL : given, NULL);
}

static shoal_status call_edit(pair *p, const step *s, const shoal_entity *targets, size_t count) {
    const shoal_type *type = type_of(s->change.part);
    items given = real_items(p, s);
    if (s->way == ON_QUERY)
        return call_on_query(p, s, &given);
    switch (s->change.verb) {
    case DESTROY:
        return shoal_destroy_many(p->world, targets, count);
    case REMOVE:
        return shoal_remove_at(p->world, targets, count, type, NULL);
    case SET:
        return shoal_set_at(p->world, *targets, type, &given, s->change.count, NULL);
    case APPEND:
        return shoal_append_at(p->world, *targets, type, &given, s->change.count, NULL);
    case ENABLE:
        return shoal_enable_at(p->world, *targets, type, s->change.count, NULL);
    case SET_PARENT:
        return shoal_set_parent(p->world, *targets, real_entity(p, s->other));
    default:
        return shoal_add_at(p->world, targets, count, type, s->change.verb == ADD ? NULL : &given,
                            NULL);
    }
}

static bool any_has_died(const pair *p, int first, uint32_t count) {
    for (int id = first; id < first + (int)count; id++)
        if (!model_alive(&p->model, id))
            return true;
    return false;
}

static const char *call_edits(pair *p, const step *s) {
    uint32_t each = s->way == AS_ARRAY ? s->repeat : 1;
    for (uint32_t done = 0; done < s->repeat; done += each) {
        shoal_status real = call_edit(p, s, p->handles + done, each);
        shoal_status expected = expect_edit(p, s, done);
        /* A call that is wrong and on the dead may be refused for either. */
        bool either = expected && real == SHOAL_ERROR_DEAD_ENTITY &&
                      any_has_died(p, s->target + (int)done, each);
        if (real != expected && !either)
            return "a call's status differs";
    }
    return NULL;
}

/* Writes in place, which have no status and pass over what is not there. */

typedef struct writing {
    edit change;
    items given;
    const shoal_entity *targets;
    size_t target_count;
} writing;

static void write_value(const writing *w, void *place) {
    if (place)
        memcpy(place, &w->given, type_of(w->change.part)->size);
}

static void write_buffer(const writing *w, shoal_buffer buffer) {
    const shoal_type *type = type_of(w->change.part);
    if (!buffer.exists)
        return;
    if (w->change.verb == APPEND) {
        for (size_t i = 0; i < w->change.count; i++)
            shoal_buffer_append_at(&buffer, type, (const char *)&w->given + i * type->size, NULL);
        return;
    }
    shoal_buffer_resize(&buffer, w->change.count);
    if (buffer.count)
        memcpy(shoal_edit_items_at(&buffer, type, NULL), &w->given, buffer.count * type->size);
}

static void write_by_pointer(shoal_world *world, const writing *w) {
    const shoal_type *type = type_of(w->change.part);
    for (size_t i = 0; i < w->target_count; i++)
        if (part_is(w->change.part, BUFFER))
            write_buffer(w, shoal_buffer_at(world, w->targets[i], type, true, NULL));
        else
            write_value(w, shoal_edit_at(world, w->targets[i], type, NULL));
}

static void write_by_lookup(shoal_batch *batch) {
    const writing *w = shoal_batch_data(batch);
    const shoal_type *type = type_of(w->change.part);
    const shoal_entity *targets = w->targets + shoal_batch_first(batch);
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        if (w->change.verb == ENABLE)
            shoal_lookup_enable_at(batch, targets[i], type, w->change.count, NULL);
        else if (part_is(w->change.part, BUFFER))
            write_buffer(w, shoal_lookup_buffer_at(batch, targets[i], type, NULL));
        else
            write_value(w, shoal_lookup_write_at(batch, targets[i], type, NULL));
}

static void write_by_rows(shoal_batch *batch) {
    const writing *w = shoal_batch_data(batch);
    const shoal_type *type = type_of(w->change.part);
    if (!shoal_batch_has_at(batch, type, NULL))
        return;
    for (size_t row = 0; row < shoal_batch_count(batch); row++)
        if (w->change.verb == ENABLE)
            shoal_write_enabled_at(batch, type, NULL)[row] = w->change.count;
        else if (part_is(w->change.part, BUFFER))
            write_buffer(w, shoal_batch_buffer_at(batch, row, type, true, NULL));
        else
            write_value(w, (char *)shoal_write_at(batch, type, NULL) + row * type->size);
}

static void write_in_place(pair *p, const step *s) {
    writing w = {s->change, real_items(p, s), p->handles, s->repeat};
    shoal_job_desc job = {.data = &w, .data_size = sizeof w};
    if (s->way == BY_POINTER) {
        write_by_pointer(p->world, &w);
    } else if (s->way == BY_LOOKUP) {
        job.run = write_by_lookup;
        job.query.terms[0] =
            (shoal_term){type_of(s->change.part), SHOAL_TERM_LOOKUP | SHOAL_TERM_WRITE, NULL};
        job.disjoint = true;
        shoal_schedule_for(p->world, s->repeat, &job);
    } else {
        job.run = write_by_rows;
        job.query = real_query(&s->which);
        job.query.terms[0].flags |= SHOAL_TERM_WRITE;
        shoal_schedule(p->world, &job);
    }
    for (uint32_t i = 0; i < s->repeat; i++)
        expect_edit(p, s, i);
}

const char *call_step(pair *p, step *s) {
    if (is_spawn(s->change.verb))
        return call_spawns(p, s);
    for (uint32_t i = 0; i < s->repeat; i++)
        p->handles[i] = real_entity(p, s->target + (int)i);
    if (s->way == ONE_BY_ONE || s->way == AS_ARRAY || s->way == ON_QUERY)
        return call_edits(p, s);
    write_in_place(p, s);
    return NULL;
}
