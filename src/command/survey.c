/* The look at every writer that begins a playback. Writers are many and far apart in memory, so the
 * threads share it. */
#include "command/phase.h"

static bool names_type(const sh_signature *signature) {
    return signature->form != SH_QUERY_TERM && sh_verb_has(signature->verb, SH_NAMES_TYPE);
}

static void judge_signature(sh_signature *signature) {
    if (signature->type && sh_is_local(signature->type))
        signature->status = SHOAL_ERROR_LOCAL; /* It was saved before its type became local. */
    else if (signature->fault)
        signature->status = signature->fault;
    else if (signature->form != SH_QUERY_TERM)
        signature->status = (uint8_t)sh_edit_check(
            (sh_edit){signature->verb, signature->type, NULL, signature->count, NULL});
}

/* Workers never register a type, so the main thread, which has a `slice` to blame, is where the
 * world first meets some. A refused declaration is reported then, and its commands are skipped in
 * silence. Returns false for a type that is new to a worker, or for lack of memory. */
static bool learn_signature(sh_store *store, const sh_slice *slice, sh_signature *signature) {
    shoal_status status = SHOAL_OK;
    signature->type =
        names_type(signature) ? sh_type_seen(&store->types, signature->declared) : NULL;
    if (names_type(signature) && !signature->type) {
        if (!slice)
            return false;
        status = sh_type_register(&store->types, store->reporter,
                                  sh_command_origin(slice, signature->site, 0), signature->declared,
                                  &signature->type);
    }
    if (status)
        signature->status = SHOAL_ERROR_BAD_TYPE;
    else
        judge_signature(signature);
    return status != SHOAL_ERROR_OUT_OF_MEMORY;
}

static bool learn_signatures(sh_store *store, const sh_slice *slice, shoal_commands *writer) {
    writer->may_play_alone = writer->sets_parents = writer->destroys = false;
    writer->edits_sets = writer->edits_rows = false;
    sh_for (sh_signature, signature, writer->signatures) {
        if (!learn_signature(store, slice, signature))
            return false;
        bool sparse = signature->type && sh_is_sparse(signature->type);
        writer->edits_sets |= sparse;
        writer->edits_rows |= !sparse;
        writer->destroys |= signature->verb == SH_DESTROY;
        writer->sets_parents |= signature->verb == SH_SET_PARENT;
        writer->may_play_alone |=
            sh_always_plays_alone(signature) || signature->verb == SH_SET_PARENT;
    }
    for (uint32_t i = 0; i < writer->staged_count; i++)
        if (writer->staged.items[i].first != SH_ABSENT &&
            !learn_signature(store, slice, &writer->staged.items[i].signature))
            return false;
    return true;
}

static bool touches_prefab(const sh_store *store, const shoal_commands *writer) {
    bool touches = false;
    sh_for (const sh_command, command, writer->commands)
        touches |= sh_is_prefab(store, command->target);
    return touches;
}

static bool clones_only_prefabs(const sh_store *store, const shoal_commands *writer) {
    sh_for (const sh_cohort, cohort, writer->cohorts)
        if (cohort->clones && !sh_is_prefab(store, cohort->source))
            return false;
    return true;
}

typedef struct writer_survey {
    sh_command_env *env;
    size_t spawners_end; /* Touching a prefab matters only ahead of a spawn. */
} writer_survey;

static void survey_task(void *context, size_t first, size_t end) {
    const writer_survey *survey = context;
    sh_store *store = survey->env->store;
    for (size_t i = first; i < end; i++) {
        shoal_commands *writer = survey->env->writers.items[i];
        writer->learnt = learn_signatures(store, NULL, writer);
        writer->touches_prefab = i < survey->spawners_end && touches_prefab(store, writer);
        writer->clones_only_prefabs = clones_only_prefabs(store, writer);
    }
}

shoal_status sh_survey_writers(sh_command_env *env) {
    writer_survey survey = {env, 0};
    size_t commands = 0, cost = 0;
    for (size_t i = 0; i < env->writers.count; i++) {
        commands += env->writers.items[i]->commands.count;
        if (env->writers.items[i]->runs.count) {
            survey.spawners_end = i + 1;
            cost = 8 * commands;
        }
    }
    sh_parallel(env->store->scheduler, "survey commands", env->writers.count,
                cost + env->writers.count * SH_WRITER_COST, survey_task, &survey);
    for (size_t i = 0; i < env->writers.count; i++) {
        shoal_commands *writer = env->writers.items[i];
        if (!writer->learnt &&
            !learn_signatures(env->store, &(sh_slice){.writer = writer, .index = i}, writer))
            return SHOAL_ERROR_OUT_OF_MEMORY;
    }
    return SHOAL_OK;
}
