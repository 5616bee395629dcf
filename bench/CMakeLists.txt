file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c with_shoal_hpp.cpp)
file(GLOB_RECURSE flecs_sources CONFIGURE_DEPENDS with_flecs.c)
file(GLOB_RECURSE entt_sources CONFIGURE_DEPENDS with_entt.cpp)
list(REMOVE_ITEM sources ${flecs_sources})
shoal_program(shoal-bench SOURCES ${sources} LIBRARIES shoal_scenes shoal::spatial)

# A peer is measured if it is installed, and never fetched. Its own code is not held to our warnings.
find_package(flecs CONFIG QUIET)
if(flecs_FOUND)
    target_sources(shoal-bench PRIVATE ${flecs_sources})
    target_compile_definitions(shoal-bench PRIVATE HAVE_FLECS)
    target_link_libraries(shoal-bench PRIVATE $<IF:$<TARGET_EXISTS:flecs::flecs_static>,flecs::flecs_static,flecs::flecs>)
endif()
find_package(EnTT CONFIG QUIET)
if(EnTT_FOUND)
    target_sources(shoal-bench PRIVATE ${entt_sources})
    target_compile_definitions(shoal-bench PRIVATE HAVE_ENTT)
    target_link_libraries(shoal-bench PRIVATE EnTT::EnTT)
endif()

# Every workload at a tiny size, for its checks alone.
add_test(NAME bench_results COMMAND shoal-bench --entities 700 --threads 2)
