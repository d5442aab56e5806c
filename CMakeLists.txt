cmake_minimum_required(VERSION 3.22)
project(Leaseline VERSION 0.1.0 LANGUAGES CXX
    DESCRIPTION "A flight recorder and live dashboard for a Kubernetes control plane")

option(BUILD_TESTING "Build the test suites" ON)
option(LEASELINE_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_AUTOMOC ON)
# moc needs no library to be built first, so targets compile side by side.
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Network WebSockets Sql Widgets Charts Svg)
if(UNIX AND NOT APPLE)
    find_package(Qt6 QUIET OPTIONAL_COMPONENTS DBus)
endif()
find_package(yaml-cpp REQUIRED)
find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without these two allowances, ccache passes over every file that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros
        CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE_PROGRAM})
endif()

if(MSVC)
    add_compile_options(/W4 /utf-8 $<$<BOOL:${LEASELINE_WERROR}>:/WX>)
else()
    # Designated initialisers leave fields at their defaults on purpose, and Qt's sizes are signed.
    add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual
        -Wold-style-cast -Wimplicit-fallthrough -Wno-missing-field-initializers -Wno-sign-conversion
        $<$<BOOL:${LEASELINE_WERROR}>:-Werror>)
endif()
add_compile_definitions(LEASELINE_VERSION="${PROJECT_VERSION}" QT_NO_FOREACH)
include_directories(${PROJECT_SOURCE_DIR})

# Every source file in these folders belongs to the target, so adding one takes no edit here.
function(leaseline_sources target)
    foreach(folder IN LISTS ARGN)
        file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
        target_sources(${target} PRIVATE ${sources})
        # Compiling a folder as one file takes a fraction of the time, so its private names must all differ.
        string(MAKE_C_IDENTIFIER "in_${folder}" group)
        set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

add_subdirectory(model)
add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(resources)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
