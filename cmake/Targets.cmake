# How Shoal's own targets are built.

# Opt-in for users: the floating-point rules under which every platform gives the same bits.
add_library(shoal_deterministic INTERFACE)
add_library(shoal::deterministic ALIAS shoal_deterministic)
set_target_properties(shoal_deterministic PROPERTIES EXPORT_NAME deterministic)
if(MSVC)
    target_compile_options(shoal_deterministic INTERFACE /fp:precise)
else()
    target_compile_options(shoal_deterministic INTERFACE -ffp-contract=off -fno-fast-math)
    if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND CMAKE_SYSTEM_PROCESSOR MATCHES "86|AMD64" AND NOT EMSCRIPTEN)
        target_compile_options(shoal_deterministic INTERFACE -msse2 -mfpmath=sse)
    endif()
endif()

if(SHOAL_SANITIZE)
    add_compile_options(-fsanitize=${SHOAL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${SHOAL_SANITIZE})
endif()
if(SHOAL_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# The language, warnings and floating-point rules of everything in this repository.
function(shoal_configure target)
    set_target_properties(${target} PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF CXX_STANDARD 17 CXX_EXTENSIONS OFF)
    target_compile_options(${target} PRIVATE $<TARGET_PROPERTY:shoal_deterministic,INTERFACE_COMPILE_OPTIONS>)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W3)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
        return()
    endif()
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
    # Neither changes a result; errno and traps only keep loops from being vectorised.
    target_compile_options(${target} PRIVATE -fno-math-errno -fno-trapping-math
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wcast-qual
        $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
        $<$<COMPILE_LANG_AND_ID:C,Clang,AppleClang>:-Wno-missing-field-initializers>
        $<$<BOOL:${SHOAL_WERROR}>:-Werror>)
endfunction()

# A library that is installed: libshoal_NAME, known as shoal::NAME. The core is plain `shoal`.
function(shoal_library name)
    set(target shoal_${name})
    if(name STREQUAL "shoal")
        set(target shoal)
    endif()
    add_library(${target} ${ARGN})
    add_library(shoal::${name} ALIAS ${target})
    shoal_configure(${target})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_compile_features(${target} PUBLIC c_std_11)
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} C_VISIBILITY_PRESET hidden
        POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
        DEFINE_SYMBOL SHOAL_BUILDING_SHARED INSTALL_RPATH "$ORIGIN")
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
        target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    endif()
    set_property(GLOBAL APPEND PROPERTY SHOAL_LIBRARIES ${target})
endfunction()

# shoal_program(NAME SOURCES ... LIBRARIES ...)
function(shoal_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    shoal_configure(${name})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
endfunction()
