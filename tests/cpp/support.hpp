/* What the tests of shoal.hpp share: a world that records its reports, and a few components. */
#ifndef TEST_CPP_SUPPORT_HPP
#define TEST_CPP_SUPPORT_HPP

#include "shoal/shoal.hpp"

#include <csetjmp>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>

extern "C" {
#include "support/host.h"

#include <cmocka.h>
}

struct Health {
    int32_t points = 100;
};
SHOAL_DECLARE(Health, SHOAL_I32(points));

struct Poison {
    int32_t dose = 1;
};
SHOAL_DECLARE(Poison, SHOAL_ENABLEABLE, SHOAL_I32(dose));

struct Burning {};
SHOAL_DECLARE(Burning);

struct Label {
    std::string text = "a default that is too long to be kept inline";
    std::shared_ptr<int> token = nullptr;
};
SHOAL_DECLARE(Label, SHOAL_LOCAL);

struct fixture {
    tracker memory{};
    shoal_diagnostic last{};
    char message[640] = "";
    int unread = 0;

    shoal_world_desc desc() {
        shoal_world_desc made{};
        made.threads = 2;
        made.allocator = tracking(&memory);
        made.diagnostic_user = this;
        made.on_diagnostic = [](const shoal_diagnostic *report, void *user) {
            fixture &f = *static_cast<fixture *>(user);
            f.last = *report;
            f.unread++;
            std::snprintf(f.message, sizeof f.message, "%s", report->message);
        };
        return made;
    }

    /* There must be one new report, which holds this text and names this line. */
    void expect(const char *text, int line) {
        if (unread != 1 || !std::strstr(message, text) || last.line != line)
            fail_msg("%d reports, and the last is not \"%s\" at line %d: %s", unread, text, line,
                     message);
        unread = 0;
    }
};

/* A test has `f` and a `world`, which must end with no unread report and no memory. */
template <void (*Body)(fixture &, shoal::world &)> void in_a_world(void ** /* state */) {
    fixture f;
    {
        shoal::world world(f.desc());
        Body(f, world);
    }
    if (f.unread)
        fail_msg("%s", f.message);
    assert_int_equal(f.memory.blocks, 0);
}

#define TEST(name) \
    static void name([[maybe_unused]] fixture &f, [[maybe_unused]] shoal::world &world)
#define CASE(name) (CMUnitTest{#name, in_a_world<name>, nullptr, nullptr, nullptr})

#endif
