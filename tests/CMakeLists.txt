find_package(Threads REQUIRED)
find_package(PkgConfig)
if(PkgConfig_FOUND)
    pkg_check_modules(cmocka QUIET IMPORTED_TARGET cmocka)
endif()
if(NOT cmocka_FOUND)
    message(STATUS "Shoal: no tests, for lack of cmocka")
    return()
endif()

add_library(model_driver STATIC support/host.c model/model.c model/driver.c)
shoal_configure(model_driver)
target_include_directories(model_driver PUBLIC .)
target_link_libraries(model_driver PUBLIC shoal::shoal Threads::Threads)

add_library(test_support STATIC support/support.c)
shoal_configure(test_support)
target_link_libraries(test_support PUBLIC model_driver PkgConfig::cmocka)
target_compile_definitions(test_support PUBLIC SCRATCH_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/scratch"
                                               SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

# shoal_tests(FOLDER LIBRARIES...): a program for each FOLDER/test_*.c. Status 77 means skipped.
function(shoal_tests pattern)
    file(GLOB sources CONFIGURE_DEPENDS ${pattern})
    foreach(source ${sources})
        get_filename_component(name ${source} NAME_WE)
        shoal_program(${name} SOURCES ${source} LIBRARIES test_support ${ARGN})
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
    endforeach()
endfunction()

shoal_tests(model/test_*.c)
shoal_tests(core/test_*.c shoal::transform)
