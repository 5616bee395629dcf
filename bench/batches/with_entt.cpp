// EnTT: it has no command buffer, so changes are recorded in vectors and made with its range calls.
#include "../with_entt.hpp"

#include "batches.h"

#include <tuple>
#include <vector>

namespace {

struct State {
    setting s;
    entt::registry registry;
    std::vector<entt::entity> handles, chosen;
    std::tuple<std::vector<Position>, std::vector<Rotation>, std::vector<Scale>,
               std::vector<Matrix>, std::vector<Identity>>
        recorded;
    prefab original = values_for(CLONED);

    explicit State(const setting &wanted) : s(wanted), handles(s.entities) {
        if (s.workload != EDITS)
            return;
        build();
        fill(handles, Velocity{}, Cargo{});
    }

    template <typename... T> void fill(const std::vector<entt::entity> &to, const T &...values) {
        (registry.insert<T>(to.begin(), to.end(), values), ...);
    }

    template <typename... T> void record(const T &...values) {
        (std::get<std::vector<T>>(recorded).push_back(values), ...);
    }

    template <typename T> void play(std::vector<T> &values) {
        registry.insert<T>(handles.begin(), handles.end(), values.begin());
        values.clear();
    }

    void build() {
        for (uint32_t i = 0; i < s.entities; i++) {
            prefab p = values_for(i);
            record(p.position, p.rotation, p.scale, p.matrix, p.identity);
        }
        registry.create(handles.begin(), handles.end());
        std::apply([this](auto &...values) { (play(values), ...); }, recorded);
    }

    void edit(uint32_t round) {
        registry.view<const Identity>().each([&](entt::entity entity, const Identity &identity) {
            if (is_edited(identity.number, round))
                chosen.push_back(entity);
        });
        registry.erase<Velocity>(chosen.begin(), chosen.end());
        fill(chosen, Extra{1, 2, 3}, Shield{round});
    }

    void prepare(uint32_t /*round*/) {
        if (s.workload != EDITS)
            return registry.clear();
        registry.clear<Extra, Shield>();
        fill(chosen, Velocity{});
        chosen.clear();
    }

    void run(uint32_t round) {
        if (s.workload == BUILD)
            return build();
        if (s.workload == EDITS)
            return edit(round);
        registry.create(handles.begin(), handles.end());
        fill(handles, original.position, original.rotation, original.scale, original.matrix,
             original.identity);
    }

    tally count() {
        if (s.workload != EDITS)
            return tally_prefabs(registry);
        tally total{};
        registry.view<Identity, Extra, Shield>(entt::exclude<Velocity>)
            .each([&](entt::entity, const auto &...parts) { tally_edited(&total, &parts...); });
        return total;
    }
};

} // namespace

const library batches_entt = entt_adapter<State>();
