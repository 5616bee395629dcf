/* C++ finds hidden members by other means than C. */
#include "shoal/shoal.h"

#include <csetjmp>
#include <cstdarg>

extern "C" {
#include <cmocka.h>
}

struct Forgetful {
    int32_t id;
    int16_t kept, forgotten;
};
SHOAL_COMPONENT(Forgetful, SHOAL_I32(id), SHOAL_I16(kept));

struct Padded {
    int32_t id = 1;
    int16_t kept = 2;
};
SHOAL_COMPONENT(Padded, SHOAL_I32(id), SHOAL_I16(kept));

static void count_warnings(const shoal_diagnostic *diagnostic, void *user) {
    *static_cast<int *>(user) += diagnostic->code == SHOAL_WARNING_IGNORED;
}

static void a_hidden_member_is_reported_and_padding_is_not(void ** /* state */) {
    int warnings = 0;
    shoal_world_desc desc = {};
    desc.threads = 1;
    desc.on_diagnostic = count_warnings;
    desc.diagnostic_user = &warnings;
    shoal_world *world = shoal_world_create(&desc);
    shoal_register(world, Padded);
    assert_int_equal(warnings, 0);
    shoal_register(world, Forgetful);
    assert_int_equal(warnings, 1);
    shoal_world_destroy(world);
}

int main() {
    const CMUnitTest tests[] = {cmocka_unit_test(a_hidden_member_is_reported_and_padding_is_not)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
