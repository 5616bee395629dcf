/* Reading a caller's declaration of a type. This needs no world, so workers may do it. */
#ifndef SH_DECLARATION_H
#define SH_DECLARATION_H

#include "store/type.h"

static inline bool sh_clause_is_field(const shoal_clause *clause) {
    return clause->kind >= SHOAL_FIELD_BOOL && clause->kind <= SHOAL_FIELD_PREFAB;
}

uint32_t sh_clause_element_size(const shoal_clause *field);

/* Null if the declaration is sound; otherwise what is wrong, with `*member` the field at fault or
 * null, and `*code` the status. The functions below need a sound one, except the last. */
const char *sh_declaration_fault(const shoal_type *declared, const char **member,
                                 shoal_status *code);

uint32_t sh_declaration_kinds(const shoal_type *declared);

/* A hash of the name and layout. Defaults and former names may differ between equal ones. */
uint64_t sh_declaration_fingerprint(const shoal_type *declared);

/* Whether `declared` is `type`, perhaps from another source file. */
bool sh_declares(const shoal_type *declared, const sh_type *type);

#endif
