/* A step in the library's terms, and as commands. Jobs call this, so it only reads the model. */
#include "model/step.h"

shoal_entity real_entity(const pair *p, reference which) {
    return which < 0 ? p->steps[-1 - which].made : p->model.all[which].handle;
}

items real_items(const pair *p, const step *s) {
    items result = {0};
    for (int32_t i = 0; i < MOST_ITEMS; i++)
        store_cell(s->change.part, &result, (size_t)i,
                   (cell){real_entity(p, s->other), s->change.value.number + i});
    return result;
}

shoal_query real_query(const selector *which) {
    static const uint32_t FLAGS[ROLE_COUNT] = {[IN_ANY_STATE] = SHOAL_TERM_ANY_STATE,
                                               [EXCLUDED] = SHOAL_TERM_NONE,
                                               [ONE_OF] = SHOAL_TERM_ANY,
                                               [OPTIONAL] = SHOAL_TERM_OPTIONAL};
    shoal_query query = {0};
    for (size_t i = 0; i < MOST_DEMANDS && which->demands[i].role; i++)
        query.terms[i] =
            (shoal_term){type_of(which->demands[i].part), FLAGS[which->demands[i].role], NULL};
    query.terms[0].equals = which->number >= 0 ? &which->number : NULL;
    return query;
}

static void record_spawns(const pair *p, step *s, shoal_commands *commands) {
    shoal_entity source = real_entity(p, s->target);
    bool clones = s->change.verb == INSTANTIATE;
    if (s->way == AS_ARRAY) {
        s->made = clones ? shoal_cmd_instantiate_many(commands, source, s->repeat)
                         : shoal_cmd_create_many(commands, s->repeat);
        int32_t *numbers =
            s->numbers ? shoal_cmd_column_at(commands, type_of(s->numbered), SHOAL_HERE) : NULL;
        for (uint32_t i = 0; numbers && i < s->repeat; i++)
            numbers[i] = (int32_t)i;
        return;
    }
    for (uint32_t i = 0; i < s->repeat; i++) {
        shoal_entity made =
            clones ? shoal_cmd_instantiate(commands, source) : shoal_cmd_create(commands);
        s->made = i ? s->made : made;
        if (s->numbers)
            shoal_cmd_add_at(commands, made, type_of(s->numbered), &i, SHOAL_HERE);
    }
}

static void record_on_query(const step *s, const items *given, shoal_commands *commands) {
    const shoal_type *type = type_of(s->change.part);
    shoal_query query = real_query(&s->which);
    if (s->change.verb == DESTROY)
        shoal_cmd_destroy_all(commands, &query);
    else if (s->change.verb == REMOVE)
        shoal_cmd_remove_all_at(commands, &query, type, SHOAL_HERE);
    else
        shoal_cmd_add_all_at(commands, &query, type, s->change.verb == ADD ? NULL : given,
                             SHOAL_HERE);
}

static void record_edit(const pair *p, const step *s, shoal_entity target, const items *given,
                        shoal_commands *commands) {
    const shoal_type *type = type_of(s->change.part);
    switch (s->change.verb) {
    case DESTROY:
        shoal_cmd_destroy(commands, target);
        break;
    case REMOVE:
        shoal_cmd_remove_at(commands, target, type, SHOAL_HERE);
        break;
    case SET:
        shoal_cmd_set_at(commands, target, type, given, s->change.count, SHOAL_HERE);
        break;
    case APPEND:
        shoal_cmd_append_at(commands, target, type, given, s->change.count, SHOAL_HERE);
        break;
    case ENABLE:
        shoal_cmd_enable_at(commands, target, type, s->change.count, SHOAL_HERE);
        break;
    case SET_PARENT:
        shoal_cmd_set_parent(commands, target, real_entity(p, s->other));
        break;
    default:
        shoal_cmd_add_at(commands, target, type, s->change.verb == ADD ? NULL : given, SHOAL_HERE);
    }
}

void record_step(const pair *p, step *s, shoal_commands *commands) {
    items given = real_items(p, s);
    if (s->change.verb == CHILD)
        s->made = shoal_cmd_child(commands, real_entity(p, s->target), real_entity(p, s->other));
    else if (is_spawn(s->change.verb))
        record_spawns(p, s, commands);
    else if (s->way == ON_QUERY)
        record_on_query(s, &given, commands);
    else
        for (uint32_t i = 0; i < s->repeat; i++)
            record_edit(p, s, real_entity(p, s->target + (int)i), &given, commands);
}
