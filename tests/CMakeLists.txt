find_package(Threads REQUIRED)
find_package(PkgConfig)
if(PkgConfig_FOUND)
    pkg_check_modules(cmocka QUIET IMPORTED_TARGET cmocka)
endif()
if(NOT cmocka_FOUND)
    message(STATUS "Shoal: no tests, for lack of cmocka")
    return()
endif()

file(GLOB model_sources CONFIGURE_DEPENDS model/*.c)
list(FILTER model_sources EXCLUDE REGEX "/test_[^/]*$")
add_library(model_driver STATIC support/host.c support/sample.c ${model_sources})
shoal_configure(model_driver)
target_include_directories(model_driver PUBLIC .)
target_link_libraries(model_driver PUBLIC shoal::shoal Threads::Threads)

add_library(test_support STATIC support/support.c)
shoal_configure(test_support)
target_link_libraries(test_support PUBLIC model_driver PkgConfig::cmocka)
target_compile_definitions(test_support PUBLIC SCRATCH_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/scratch"
                                               SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

# shoal_tests(PATTERN LIBRARIES...): a program for each source file.
function(shoal_tests pattern)
    file(GLOB sources CONFIGURE_DEPENDS ${pattern})
    foreach(source ${sources})
        get_filename_component(name ${source} NAME_WE)
        shoal_program(${name} SOURCES ${source} LIBRARIES test_support ${ARGN})
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES TIMEOUT 600)
    endforeach()
endfunction()

if(TARGET shoal_netplay)
    include(netplay/tests.cmake)
endif()

shoal_tests(model/test_*.c)
shoal_tests(core/test_*.c shoal::transform)
shoal_tests(colony/test_*.c shoal_colony)
shoal_tests(cpp/test_*.cpp shoal::transform)
target_include_directories(test_store PRIVATE ${PROJECT_SOURCE_DIR}/src)
if(SHOAL_SANITIZE MATCHES address)
    target_compile_definitions(test_diagnostics PRIVATE SANITIZES_ADDRESSES)
endif()
target_link_options(test_thread_failure PRIVATE -Wl,--wrap=pthread_create)
if(TARGET shoal_app)
    shoal_tests(modules/test_*.c shoal::scene shoal::save shoal::spatial shoal_scenes)
endif()

include(app/tests.cmake)

shoal_tests(plugin/test_*.c ${CMAKE_DL_LIBS})
set_target_properties(test_plugin PROPERTIES ENABLE_EXPORTS ON)
target_link_options(test_plugin PRIVATE -Wl,--whole-archive,$<TARGET_FILE:shoal>,--no-whole-archive)
foreach(step 1 10 100)
    add_library(plugin_${step} MODULE plugin/plugin.c)
    shoal_configure(plugin_${step})
    target_include_directories(plugin_${step} PRIVATE ${PROJECT_SOURCE_DIR}/include)
    target_compile_definitions(plugin_${step} PRIVATE STEP=${step})
    target_compile_definitions(test_plugin PRIVATE PLUGIN_${step}="$<TARGET_FILE:plugin_${step}>")
    add_dependencies(test_plugin plugin_${step})
endforeach()

find_package(Python3 3.11 COMPONENTS Interpreter)
if(Python3_FOUND AND TARGET shoal_app)
    shoal_program(racy_player SOURCES app/racy_player.c LIBRARIES shoal::app model_driver)
    add_test(NAME test_player COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/app/test_player.py
                                      $<TARGET_FILE_DIR:shoal_player> "${SHOAL_GLTF_SAMPLES}")
    if(SHOAL_SANITIZE)
        # Mesa is built without the sanitizers, and keeps its memory until the end.
        set_property(TEST test_player APPEND PROPERTY ENVIRONMENT SHOAL_SANITIZED=1
                     ASAN_OPTIONS=detect_leaks=0)
    endif()
    if(TARGET shoal_viewer AND NOT SHOAL_SANITIZE MATCHES thread)
        set_property(TEST test_player APPEND PROPERTY ENVIRONMENT SHOAL_HAS_VIEWER=1)
    endif()

    # Each block of C or C++ in the manual is compiled.
    file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
    add_test(NAME manual_code COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tools/check_manual.py ${CMAKE_C_COMPILER}
                                      ${CMAKE_CXX_COMPILER} ${pages})
endif()

if(SHOAL_FUZZ)
    shoal_program(write_seed SOURCES fuzz/write_seed.c LIBRARIES model_driver)
    foreach(name api scene json save)
        shoal_program(fuzz_${name} SOURCES fuzz/fuzz_${name}.c LIBRARIES model_driver shoal::scene shoal_scenes)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    endforeach()
endif()

add_subdirectory(compile)
