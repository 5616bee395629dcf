#include "model/driver.h"

#include "model/model.h"
#include "support/host.h"

#include <stdlib.h>

enum { MOST_STEPS = 160, MOST_ITEMS = 5, MOST_BATCHES = 8 };

/* An entity of the model, or if negative, what an earlier step of the same batch made. */
typedef int reference;

typedef struct step {
    edit change;
    reference target, other; /* `other` is the parent, the part, or the entity in the value. */
    uint32_t repeat;         /* Over consecutive entities, or spawns. */
    bool on_query, many, column;
    selector which;
    shoal_entity made; /* The first placeholder. */
    int id;            /* What the model made of it. */
} step;

typedef struct driver {
    dice source;
    shoal_world *world;
    model now, remembered;
    uint32_t crowd;
    step steps[MOST_STEPS];
    uint32_t starts[MOST_BATCHES + 1];
    uint32_t batch_count;
    uint64_t played, skipped;
} driver;

static uint32_t roll(driver *d, uint32_t sides) {
    dice *source = &d->source;
    uint64_t bits = 0;
    if (!source->bytes) {
        bits = source->seed += 0x9E3779B97F4A7C15U;
        bits = (bits ^ bits >> 31) * 0xBF58476D1CE4E5B9U >> 20;
    }
    for (uint32_t range = sides; source->left && range > 1; range >>= 8, source->left--)
        bits = bits << 8 | *source->bytes++;
    return (uint32_t)(bits % sides);
}

/* Choosing. */

static reference pick_entity(driver *d, uint32_t first_step, uint32_t index) {
    uint32_t earlier =
        index > first_step ? index - 1 - roll(d, 2) * roll(d, index - first_step) : index;
    if (earlier < index && d->steps[earlier].change.verb <= CHILD && roll(d, 4))
        return -1 - (int)earlier;
    uint32_t count = (uint32_t)d->now.count, recent = count < 12 ? count : 12;
    int id = 0;
    for (int tries = 0; tries < 3 && !model_alive(&d->now, id); tries++)
        id = (int)(roll(d, 2) ? roll(d, count + 1) : count - roll(d, recent + 1));
    return shoal_is_null(d->now.all[id].handle) ? 0 : id; /* A clone may die unnamed. */
}

static part pick_part(driver *d, verb what) {
    if (roll(d, 16) && (what == APPEND || what == ENABLE))
        return what == APPEND ? HIT : SHIELD;
    part which = roll(d, PART_COUNT);
    return which >= DISABLED && roll(d, 2) ? HEALTH : which;
}

static void pick_step(driver *d, uint32_t first_step, uint32_t index) {
    static const verb verbs[] = {CREATE, CREATE,    INSTANTIATE, INSTANTIATE, DESTROY,   ADD,
                                 ADD,    ADD_VALUE, ADD_VALUE,   ADD_VALUE,   SET,       SET,
                                 APPEND, ENABLE,    REMOVE,      SET_PARENT,  SET_PARENT};
    step *s = &d->steps[index], *before = index > first_step ? s - 1 : NULL;
    verb what = verbs[roll(d, sizeof verbs / sizeof *verbs)];
    *s = (step){.change = {what, pick_part(d, what), {(int32_t)roll(d, 3), 0}, 1}, .repeat = 1};
    s->target = pick_entity(d, first_step, index);
    s->other = roll(d, 8) ? pick_entity(d, first_step, index) : 0;
    if (what == ENABLE || what == APPEND ||
        (what == SET && (s->change.part == HIT || !roll(d, 16))))
        s->change.count = roll(d, what == ENABLE ? 2 : MOST_ITEMS);
    if (before && before->change.verb == INSTANTIATE && before->repeat == 1 && before->target > 0 &&
        !roll(d, 3)) {
        s->change.verb = CHILD;
        s->target = -(int)index;
        s->other = d->now.all[before->target].first ? d->now.all[before->target].first : s->other;
        return;
    }
    s->on_query = (what == DESTROY || what == REMOVE || what == ADD || what == ADD_VALUE) &&
                  !roll(d, 24) && s->change.part != PREFAB &&
                  (s->change.part != SOCKET || what == REMOVE);
    s->which = (selector){roll(d, PART_COUNT), 0, (int32_t)roll(d, 3) - 1};
    s->which.without = (s->which.with + 1 + roll(d, PART_COUNT - 1)) % PART_COUNT;
    if (!s->on_query && !roll(d, 12) && (what <= INSTANTIATE || s->target > 0))
        s->repeat = 1 + roll(d, d->crowd);
    if (what > INSTANTIATE && s->target > 0 && s->target + (int)s->repeat > d->now.count + 1)
        s->repeat = (uint32_t)(d->now.count + 1 - s->target);
    /* Copies of copies of trees would soon be too many. */
    if (what == INSTANTIATE && (d->now.count > 6 * (int)d->crowd + 400 || s->repeat > 3)) {
        const creature *source = s->target > 0 ? &d->now.all[s->target] : NULL;
        if (!source || source->first != source->last || d->now.all[source->first].first ||
            index > 4)
            s->change.verb = CREATE;
    }
    s->many = roll(d, 2) && s->repeat > 1;
    s->column = roll(d, 2);
}

/* The real world. */

static shoal_entity real_entity(const driver *d, reference which) {
    return which < 0 ? d->steps[-1 - which].made
           : which   ? d->now.all[which].handle
                     : shoal_no_entity();
}

typedef union values {
    int32_t numbers[MOST_ITEMS];
    Hit hits[MOST_ITEMS]; /* A Target is laid out alike. */
} values;

static values real_values(const driver *d, const step *s) {
    values v;
    for (int32_t i = 0; i < MOST_ITEMS; i++)
        if (s->change.part == HIT || s->change.part == TARGET)
            v.hits[i] = (Hit){real_entity(d, s->other), s->change.value.number + i};
        else
            v.numbers[i] = s->change.value.number;
    return v;
}

static shoal_query real_query(const selector *which) {
    const void *side = which->with == TEAM && which->side >= 0 ? &which->side : NULL;
    return (shoal_query){
        {{type_of(which->with), 0, side}, {type_of(which->without), SHOAL_TERM_NONE, NULL}}};
}

static void record_spawns(const driver *d, step *s, shoal_commands *commands) {
    shoal_entity source = real_entity(d, s->target);
    bool clones = s->change.verb == INSTANTIATE;
    if (s->many) {
        s->made = clones ? shoal_cmd_instantiate_many(commands, source, s->repeat)
                         : shoal_cmd_create_many(commands, s->repeat);
        Health *health = s->column ? shoal_cmd_column(commands, Health) : NULL;
        for (uint32_t i = 0; health && i < s->repeat; i++)
            health[i].points = (int32_t)i;
        return;
    }
    for (uint32_t i = 0; i < s->repeat; i++) {
        shoal_entity made =
            clones ? shoal_cmd_instantiate(commands, source) : shoal_cmd_create(commands);
        s->made = i ? s->made : made;
        if (s->column && s->repeat > 1)
            shoal_cmd_add_value(commands, made, Health, {(int32_t)i});
    }
}

static void record_edit(const driver *d, const step *s, shoal_entity target,
                        shoal_commands *commands) {
    const shoal_type *type = type_of(s->change.part);
    values v = real_values(d, s);
    shoal_query query = real_query(&s->which);
    const void *given = s->change.verb == ADD ? NULL : &v;
    switch (s->change.verb) {
    case DESTROY:
        s->on_query ? shoal_cmd_destroy_all(commands, &query) : shoal_cmd_destroy(commands, target);
        break;
    case REMOVE:
        s->on_query ? shoal_cmd_remove_all_at(commands, &query, type, SHOAL_HERE)
                    : shoal_cmd_remove_at(commands, target, type, SHOAL_HERE);
        break;
    case SET:
        shoal_cmd_set_at(commands, target, type, &v, s->change.count, SHOAL_HERE);
        break;
    case APPEND:
        shoal_cmd_append_at(commands, target, type, &v, s->change.count, SHOAL_HERE);
        break;
    case ENABLE:
        shoal_cmd_enable_at(commands, target, type, s->change.count, SHOAL_HERE);
        break;
    case SET_PARENT:
        shoal_cmd_set_parent(commands, target, real_entity(d, s->other));
        break;
    default:
        s->on_query ? shoal_cmd_add_all_at(commands, &query, type, given, SHOAL_HERE)
                    : shoal_cmd_add_at(commands, target, type, given, SHOAL_HERE);
    }
}

static void record_batch(driver *d, size_t batch, shoal_commands *commands) {
    for (step *s = d->steps + d->starts[batch]; s < d->steps + d->starts[batch + 1]; s++) {
        if (s->change.verb == CHILD)
            s->made =
                shoal_cmd_child(commands, real_entity(d, s->target), real_entity(d, s->other));
        else if (s->change.verb < CHILD)
            record_spawns(d, s, commands);
        else
            for (uint32_t i = 0; i < s->repeat; i++)
                record_edit(d, s, real_entity(d, s->target + (int)i), commands);
    }
}

static void record_job(shoal_batch *batch) {
    record_batch(shoal_batch_data(batch), shoal_batch_first(batch) + 1,
                 shoal_batch_commands(batch));
}

static shoal_status edit_at_once(driver *d, const step *s, shoal_entity target) {
    const shoal_type *type = type_of(s->change.part);
    values v = real_values(d, s);
    shoal_query query = real_query(&s->which);
    const void *given = s->change.verb == ADD ? NULL : &v;
    switch (s->change.verb) {
    case DESTROY:
        return s->on_query ? shoal_destroy_all(d->world, &query) : shoal_destroy(d->world, target);
    case REMOVE:
        return s->on_query ? shoal_remove_all_at(d->world, &query, type, NULL)
                           : shoal_remove_at(d->world, &target, 1, type, NULL);
    case SET:
        return shoal_set_at(d->world, target, type, &v, s->change.count, NULL);
    case APPEND:
        return shoal_append_at(d->world, target, type, &v, s->change.count, NULL);
    case ENABLE:
        return shoal_enable_at(d->world, target, type, s->change.count, NULL);
    case SET_PARENT:
        return shoal_set_parent(d->world, target, real_entity(d, s->other));
    default:
        return s->on_query ? shoal_add_all_at(d->world, &query, type, given, NULL)
                           : shoal_add_at(d->world, &target, 1, type, given, NULL);
    }
}

/* The model. */

static int model_entity(const driver *d, reference which) {
    return which < 0 ? d->steps[-1 - which].id : which;
}

static void count_command(driver *d, bool played) {
    *(played ? &d->played : &d->skipped) += 1;
}

static void model_spawns(driver *d, step *s) {
    int source = model_entity(d, s->target);
    bool possible = s->change.verb == CREATE || model_alive(&d->now, source);
    s->id = NOBODY;
    for (uint32_t i = 0; i < s->repeat; i++) {
        int id = !possible                  ? NOBODY
                 : s->change.verb == CREATE ? model_create(&d->now)
                                            : model_instantiate(&d->now, source);
        s->id = i ? s->id : id;
        count_command(d, possible);
        if (possible)
            d->now.all[id].handle = shoal_resolve(d->world, shoal_nth(s->made, i));
        if (s->column && s->repeat > 1)
            count_command(d,
                          !model_edit(&d->now, id, (edit){ADD_VALUE, HEALTH, {(int32_t)i, 0}, 1}));
    }
}

static shoal_status model_step(driver *d, step *s, uint32_t i) {
    s->change.value.entity = model_entity(d, s->other);
    if (!s->on_query)
        return model_edit(&d->now, model_entity(d, s->target + (int)i), s->change);
    /* What is wrong with an edit as such shows on no entity too. */
    shoal_status status = model_edit(&d->now, 0, s->change);
    if (status && status != SHOAL_ERROR_DEAD_ENTITY)
        return status;
    model_edit_all(&d->now, s->which, s->change);
    return SHOAL_OK;
}

static void model_commands(driver *d) {
    for (step *s = d->steps; s < d->steps + d->starts[d->batch_count]; s++) {
        if (s->change.verb == CHILD) {
            int piece = model_entity(d, s->other);
            bool found =
                s[-1].id != NOBODY && piece > 0 && model_holds(&d->now, s[-1].target, piece);
            s->id = found ? d->now.all[piece].copy : NOBODY;
            if (found)
                d->now.all[s->id].handle = shoal_resolve(d->world, s->made);
        } else if (s->change.verb < CHILD) {
            model_spawns(d, s);
        } else {
            for (uint32_t i = 0; i < s->repeat; i++)
                count_command(d, !model_step(d, s, i));
        }
    }
}

/* Rounds. */

static const char *play_at_once(driver *d) {
    pick_step(d, 0, 0);
    step *s = d->steps;
    if (s->change.verb < CHILD) {
        bool clones = s->change.verb == INSTANTIATE;
        s->made = clones ? shoal_instantiate(d->world, real_entity(d, s->target))
                         : shoal_create(d->world);
        s->repeat = 1;
        model_spawns(d, s);
        return (s->id == NOBODY) == shoal_is_null(s->made) ? NULL : "a spawn's result differs";
    }
    for (uint32_t i = 0; i < s->repeat; i++) {
        shoal_status real = edit_at_once(d, s, real_entity(d, s->target + (int)i));
        shoal_status expected = model_step(d, s, i);
        /* A call that is wrong and on the dead may be refused for either. */
        if (real != expected && !(expected && real == SHOAL_ERROR_DEAD_ENTITY &&
                                  !model_alive(&d->now, s->target + (int)i)))
            return "a call's status differs";
    }
    return NULL;
}

/* The main thread records the first batch, and a job the rest. The commands may be played twice,
 * from a snapshot that is taken while they wait. */
static const char *play_commands(driver *d) {
    d->batch_count = 1 + roll(d, MOST_BATCHES);
    for (uint32_t batch = 0; batch < d->batch_count; batch++) {
        d->starts[batch + 1] = d->starts[batch] + roll(d, MOST_STEPS / MOST_BATCHES + 1);
        for (uint32_t i = d->starts[batch]; i < d->starts[batch + 1]; i++)
            pick_step(d, d->starts[batch], i);
    }
    record_batch(d, 0, shoal_barrier_commands(d->world, NULL));
    shoal_schedule_for(d->world, d->batch_count - 1,
                       &(shoal_job_desc){.run = record_job, .data = d, .batch_size = 1});

    uint64_t first_hash = 0;
    if (!roll(d, 4)) {
        shoal_snapshot *waiting = shoal_snapshot_create(d->world);
        bool stored = roll(d, 2);
        shoal_world_snapshot_at(d->world, waiting, stored, NULL);
        shoal_world_update(d->world, 0.01);
        first_hash = shoal_world_hash(d->world);
        size_t size;
        const void *bytes = shoal_snapshot_bytes(waiting, &size);
        shoal_status status = stored ? shoal_world_import(d->world, bytes, size)
                                     : shoal_world_restore(d->world, waiting);
        shoal_snapshot_destroy(waiting);
        if (status)
            return "a snapshot was refused";
    }
    shoal_world_stats before, after;
    shoal_world_get_stats(d->world, &before);
    if (shoal_world_update(d->world, 0.01) ||
        (first_hash && first_hash != shoal_world_hash(d->world)))
        return "a frame failed, or went another way after a restore";
    shoal_world_get_stats(d->world, &after);
    d->played = d->skipped = 0;
    model_commands(d);
    return after.commands_played - before.commands_played == d->played &&
                   after.commands_skipped - before.commands_skipped == d->skipped
               ? NULL
               : "the counts of commands differ";
}

/* Calls that must be refused, and leave no trace. */
static const char *make_mistakes(driver *d) {
    shoal_entity forged = {(uint64_t)roll(d, UINT32_MAX) << 32 | roll(d, 64) | (uint64_t)1 << 63};
    shoal_entity some = real_entity(d, pick_entity(d, 0, 0));
    shoal_query odd = {
        {{type_of(roll(d, PART_COUNT)), roll(d, 1024), roll(d, 2) ? &(Hit){{0}, 0} : NULL},
         {type_of(roll(d, PART_COUNT)), roll(d, 1024), NULL}}};
    uint64_t hash = shoal_world_hash(d->world);
    shoal_count(d->world, &odd);
    bool refused =
        shoal_destroy(d->world, forged) && shoal_set_parent(d->world, some, forged) &&
        shoal_add_value(d->world, some, Target, {forged, 0}) &&
        !shoal_get(d->world, forged, Health) && shoal_add(d->world, some, shoal_parent) &&
        shoal_add_at(d->world, &some, 1, NULL, NULL, NULL) &&
        shoal_set_items(d->world, some, Hit, NULL, 3) && shoal_destroy_many(d->world, NULL, 2) &&
        shoal_instantiate_many(d->world, some, SIZE_MAX / (1 + roll(d, 4)), NULL) &&
        shoal_world_update(d->world, -1) &&
        !shoal_schedule(d->world, &(shoal_job_desc){.query = odd}).id;
    return refused && hash == shoal_world_hash(d->world) ? NULL : "a mistake was not refused";
}

static void hash_row_order(shoal_batch *batch) {
    uint64_t *hash = shoal_batch_data(batch);
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        *hash = (*hash ^ shoal_batch_entities(batch)[i].bits) * 0x100000001B3U;
}

static const char *play_round(driver *d, shoal_snapshot *snapshot, uint64_t *snapshot_hash) {
    uint32_t choice = roll(d, 16);
    if (choice < 8)
        return play_commands(d);
    if (choice < 12) {
        const char *fault = NULL;
        for (uint32_t count = roll(d, 12); count && !fault; count--)
            fault = play_at_once(d) ? "an immediate call went wrong"
                                    : model_mismatch(&d->now, d->world);
        return fault;
    }
    if (choice == 12)
        return shoal_world_trim(d->world) ? "trimming failed" : NULL;
    if (choice == 13)
        return make_mistakes(d);
    if (choice == 14 || !*snapshot_hash) {
        model_copy(&d->remembered, &d->now);
        *snapshot_hash = shoal_world_hash(d->world);
        return shoal_world_snapshot(d->world, snapshot) ? "a snapshot failed" : NULL;
    }
    model_copy(&d->now, &d->remembered);
    return shoal_world_restore(d->world, snapshot) || shoal_world_hash(d->world) != *snapshot_hash
               ? "a restore gave another world"
               : NULL;
}

outcome drive(shoal_world_desc desc, dice source, int rounds, uint32_t crowd) {
    desc.on_diagnostic = ignore_diagnostic;
    driver *d = calloc(1, sizeof *d);
    if (!d)
        abort();
    *d = (driver){.source = source, .world = shoal_world_create(&desc), .crowd = crowd};
    model_copy(&d->now, &d->remembered);
    shoal_snapshot *snapshot = shoal_snapshot_create(d->world);
    uint64_t snapshot_hash = 0;
    outcome result = {0};
    for (; result.round < rounds && !result.fault && (!source.bytes || d->source.left) &&
           d->now.count < 40 * (int)crowd + 4000;
         result.round++) {
        result.fault = play_round(d, snapshot, &snapshot_hash);
        result.fault = result.fault ? result.fault : model_mismatch(&d->now, d->world);
        result.hash += shoal_world_hash(d->world);
        shoal_each(d->world, &(shoal_job_desc){.run = hash_row_order, .data = &result.hash});
    }
    shoal_world_get_stats(d->world, &result.stats);
    shoal_snapshot_destroy(snapshot);
    shoal_world_destroy(d->world);
    free(d->now.all);
    free(d->remembered.all);
    free(d);
    return result;
}
