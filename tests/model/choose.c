/* Choosing steps at random: mostly ones that can work, and some that cannot. */
#include "model/step.h"

#define WAY(name) (1U << (name))

enum {
    WAYS_TO_RESHAPE = WAY(AS_ARRAY) | WAY(ON_QUERY),
    WAYS_IN_JOBS = WAY(BY_LOOKUP) | WAY(BY_ROWS),
    WAYS_TO_WRITE = WAY(BY_POINTER) | WAYS_IN_JOBS
};

static const struct {
    uint32_t weight;
    uint32_t suits; /* Traits, of which its part usually has one. */
    bool needs_part;
    uint32_t ways; /* Beyond ONE_BY_ONE. */
} VERBS[VERB_COUNT] = {
    [CREATE] = {2, 0, false, WAY(AS_ARRAY)},         [INSTANTIATE] = {2, 0, false, WAY(AS_ARRAY)},
    [DESTROY] = {1, 0, false, WAYS_TO_RESHAPE},      [ADD] = {3, 0, false, WAYS_TO_RESHAPE},
    [ADD_VALUE] = {4, DATA, false, WAYS_TO_RESHAPE}, [SET] = {3, DATA, true, WAYS_TO_WRITE},
    [APPEND] = {2, BUFFER, true, WAYS_TO_WRITE},     [ENABLE] = {2, ENABLEABLE, true, WAYS_IN_JOBS},
    [REMOVE] = {2, 0, true, WAYS_TO_RESHAPE},        [SET_PARENT] = {2, 0, false, 0},
};

static verb choose_verb(pair *p) {
    uint32_t weights[VERB_COUNT];
    for (verb what = 0; what < VERB_COUNT; what++)
        weights[what] = VERBS[what].weight;
    return roll_weighted(p->dice, weights, VERB_COUNT);
}

/* Parts that `holder` has are far likelier. */
static part choose_part_for(pair *p, uint32_t traits, const creature *holder) {
    uint32_t weights[PART_COUNT];
    for (part which = 0; which < PART_COUNT; which++) {
        weights[which] = !traits || part_is(which, traits) ? PARTS[which].weight : 0;
        weights[which] *= holder->parts[which].has ? 32 : 1;
    }
    return roll_weighted(p->dice, weights, PART_COUNT);
}

part choose_part(pair *p, uint32_t traits) {
    return choose_part_for(p, traits, &p->model.all[0]);
}

int choose_entity(pair *p) {
    uint32_t count = (uint32_t)p->model.count, recent = count < 12 ? count : 12;
    int id = 0;
    for (int tries = 0; tries < 3; tries++) {
        id = (int)(roll(p->dice, 2) ? roll(p->dice, count + 1) : count - roll(p->dice, recent + 1));
        shoal_life life = p->model.all[id].life;
        if (life == SHOAL_ALIVE || (life == SHOAL_AWAITING_CLEANUP && roll(p->dice, 2)))
            break;
    }
    return shoal_is_null(p->model.all[id].handle) ? 0 : id; /* A clone may die unnamed. */
}

static role choose_role(pair *p, part which, bool is_first) {
    uint32_t weights[ROLE_COUNT] = {[REQUIRED] = is_first ? 12 : 1,
                                    [IN_ANY_STATE] = part_is(which, ENABLEABLE) ? 2 : 0,
                                    [EXCLUDED] = is_first ? 0 : 4,
                                    [ONE_OF] = 2,
                                    [OPTIONAL] = is_first ? 1 : 2};
    return roll_weighted(p->dice, weights, ROLE_COUNT);
}

selector choose_selector(pair *p, part first) {
    selector which = {{{first, choose_role(p, first, true)}}, -1};
    if (which.demands[0].role == REQUIRED && part_is(first, SHARED))
        which.number = (int32_t)roll(p->dice, 3) - 1;
    bool named[PART_COUNT] = {0};
    named[first] = true;
    for (size_t i = 1; i < MOST_DEMANDS && roll(p->dice, 4); i++) {
        part next = roll(p->dice, PART_COUNT);
        if (named[next])
            break;
        named[next] = true;
        which.demands[i] = (demand){next, choose_role(p, next, false)};
    }
    return which;
}

/* One of the steps ahead of `s`, most often the last. There must be one. */
static uint32_t choose_earlier(pair *p, const step *s) {
    uint32_t index = (uint32_t)(s - p->steps);
    return index - 1 - (roll(p->dice, 2) ? roll(p->dice, index) : 0);
}

/* A job's placeholders are its batch's own, since it may not have run when the next step does. */
static bool knows_placeholder(const step *s, const step *earlier) {
    return earlier->by.requester == s->by.requester && (s->by.late || !earlier->by.late) &&
           (!earlier->by.writer || earlier->by.writer == s->by.writer);
}

static reference choose_reference(pair *p, const step *s) {
    if (s == p->steps)
        return choose_entity(p);
    uint32_t index = choose_earlier(p, s);
    const step *earlier = &p->steps[index];
    bool makes = is_spawn(earlier->change.verb) || earlier->change.verb == CHILD;
    return makes && knows_placeholder(s, earlier) && roll(p->dice, 4) ? made_by(index)
                                                                      : choose_entity(p);
}

static void choose_edit(pair *p, step *s) {
    verb what = choose_verb(p);
    s->target = choose_reference(p, s);
    s->other = roll(p->dice, 8) ? choose_reference(p, s) : 0;
    const creature *holder = &p->model.all[VERBS[what].needs_part && s->target > 0 ? s->target : 0];
    s->change = (edit){.verb = what, .count = 1};
    s->change.part = choose_part_for(p, roll(p->dice, 16) ? VERBS[what].suits : 0, holder);
    s->change.value.number = (int32_t)roll(p->dice, 3);
    if (what == ENABLE)
        s->change.count = roll(p->dice, 2);
    else if (what == APPEND ||
             (what == SET && (part_is(s->change.part, BUFFER) || !roll(p->dice, 16))))
        s->change.count = roll(p->dice, MOST_ITEMS);
}

static bool can_go(const step *s, way how) {
    if (!(VERBS[s->change.verb].ways & WAY(how)))
        return false;
    if (WAY(how) & WAYS_TO_WRITE)
        return !model_check_kind(s->change) && !part_is(s->change.part, SHARED);
    /* Only the first entity could have a value that cannot be cloned: test_owned.c tries that. */
    if (s->change.verb == ADD_VALUE && part_is(s->change.part, OWNED))
        return !part_is(s->change.part, UNCLONED);
    /* Uprooting several entities of one tree has no one order to compare with. */
    return s->change.verb != ADD || !part_is(s->change.part, UPROOTS);
}

static void take_way(pair *p, step *s, way how) {
    s->way = can_go(s, how) ? how : ONE_BY_ONE;
    if (s->way != ON_QUERY && s->way != BY_ROWS)
        return;
    s->which = choose_selector(p, s->way == BY_ROWS ? s->change.part : choose_part(p, 0));
}

/* Copies of copies of trees would soon be too many. */
static bool is_too_much_cloning(const pair *p, const step *s) {
    if (p->model.count <= 6 * (int)p->crowd + 400 && s->repeat <= 3)
        return false;
    const creature *source = s->target > 0 ? &p->model.all[s->target] : NULL;
    return !source || source->first != source->last || p->model.all[source->first].first ||
           s - p->steps > 4;
}

static void choose_repeat(pair *p, step *s, uint32_t odds) {
    bool spawns = is_spawn(s->change.verb), selects = s->way == ON_QUERY || s->way == BY_ROWS;
    if (!selects && (spawns || s->target > 0) && !roll(p->dice, odds))
        s->repeat = 1 + roll(p->dice, p->crowd);
    if (!spawns && s->target > 0 && s->target + (int)s->repeat > p->model.count + 1)
        s->repeat = (uint32_t)(p->model.count + 1 - s->target);
    if (s->change.verb == INSTANTIATE && is_too_much_cloning(p, s))
        s->change.verb = CREATE;
}

step *choose_call(pair *p) {
    step *s = p->steps;
    *s = (step){.repeat = 1};
    p->step_count = 1;
    choose_edit(p, s);
    for (int tries = 0; tries < 2 && s->way == ONE_BY_ONE; tries++)
        take_way(p, s, roll(p->dice, WAY_COUNT));
    if (s->way == ON_QUERY && roll(p->dice, 2))
        s->way = ONE_BY_ONE;
    choose_repeat(p, s, s->way == AS_ARRAY ? 3 : 12);
    return s;
}

/* Asks for a part of a clone that this writer has made, however long ago. */
static bool choose_child(pair *p, step *s) {
    uint32_t index = choose_earlier(p, s);
    const step *clone = &p->steps[index];
    if (clone->change.verb != INSTANTIATE || clone->target <= 0 || !knows_placeholder(s, clone) ||
        clone->by.writer != s->by.writer || roll(p->dice, 2))
        return false;
    const creature *source = &p->model.all[clone->target];
    s->change.verb = CHILD;
    s->target = made_by(index);
    s->other = source->first ? source->first : choose_entity(p);
    return true;
}

/* Playback may fold the two into one, which must still reset the part and count as a change. */
static bool choose_readding(pair *p, step *s) {
    const step *removal = s - 1;
    if (removal->change.verb != REMOVE || removal->way != ONE_BY_ONE ||
        !knows_placeholder(s, removal) || roll(p->dice, 3))
        return false;
    s->change = (edit){.verb = ADD, .part = removal->change.part, .count = 1};
    s->target = removal->target;
    s->repeat = removal->repeat;
    return true;
}

void choose_command(pair *p, author by) {
    step *s = &p->steps[p->step_count++];
    *s = (step){.repeat = 1, .by = by};
    if (s > p->steps && (choose_child(p, s) || choose_readding(p, s)))
        return;
    choose_edit(p, s);
    /* A clone's descendant that lingered within one playback could never be told its handle. */
    bool may_linger = s->change.verb != REMOVE && part_is(s->change.part, CLEANUP);
    if (!may_linger && !roll(p->dice, 24))
        take_way(p, s, ON_QUERY);
    choose_repeat(p, s, 12);
    if (is_spawn(s->change.verb) && s->repeat > 1) {
        s->way = roll(p->dice, 2) ? AS_ARRAY : ONE_BY_ONE;
        s->numbers = roll(p->dice, 2);
        s->numbered = roll(p->dice, 3) ? HEALTH : BURNING;
    }
}
