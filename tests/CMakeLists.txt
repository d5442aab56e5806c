find_package(Qt6 REQUIRED COMPONENTS Test DBus)

if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC takes a suite's file for a header then, and objects to its private types.
    add_compile_options(-Wno-subobject-linkage)
endif()

# With `main`, which runs a suite by the name of its file.
add_library(leaseline_support OBJECT)
leaseline_sources(leaseline_support support support/fakes support/stories)
target_link_libraries(leaseline_support PUBLIC leaseline_ui Qt6::Test Qt6::DBus ZLIB::ZLIB)
target_compile_definitions(leaseline_support PUBLIC
    LEASELINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" LEASELINE_PROGRAM="$<TARGET_FILE:leaseline>")
target_precompile_headers(leaseline_support PRIVATE
    <QTest> <QJsonArray> <QJsonDocument> <QJsonObject> <QSslSocket> <QProcess> <QTemporaryDir> <QTcpServer>
    <QTimer> <algorithm> <chrono> <map> <variant>)

# One binary holds all suites, and another the benchmarks.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} tst_*.cpp)
list(FILTER suites EXCLUDE REGEX "^bench/")
list(TRANSFORM suites REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
add_executable(leaseline_tests)
leaseline_sources(leaseline_tests ${folders})
add_executable(leaseline_bench)
leaseline_sources(leaseline_bench bench)
foreach(program leaseline_tests leaseline_bench)
    target_link_libraries(${program} PRIVATE leaseline_support)
    target_precompile_headers(${program} PRIVATE "$<TARGET_PROPERTY:leaseline_support,PRECOMPILE_HEADERS>")
    add_dependencies(${program} leaseline)
endforeach()

add_dependencies(leaseline_tests leaseline_man)
target_compile_definitions(leaseline_tests PRIVATE
    LEASELINE_CMAKE="${CMAKE_COMMAND}" LEASELINE_BINARY_DIR="${PROJECT_BINARY_DIR}")

# A drill is run by name.
list(FILTER suites EXCLUDE REGEX "^drills/")
foreach(suite IN LISTS suites)
    string(REGEX REPLACE "tst_(.*)\\.cpp" "\\1" test ${suite})
    get_filename_component(name ${test} NAME)
    add_test(NAME ${test} COMMAND leaseline_tests ${name})
    set_tests_properties(${test} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
    if(test MATCHES "^e2e/")
        # A control plane needs the processors to itself, or its elections go wrong.
        set_tests_properties(${test} PROPERTIES LABELS lab RUN_SERIAL ON)
    endif()
endforeach()

# Where POSIX takes its place, the portable way is still compiled and linted, so it can't rot.
if(LEASELINE_POSIX)
    add_library(leaseline_portable OBJECT ${PROJECT_SOURCE_DIR}/model/platform/portable.cpp)
    target_link_libraries(leaseline_portable PRIVATE Qt6::Core)
    set_target_properties(leaseline_portable PROPERTIES UNITY_BUILD OFF)
endif()

# What clang-tidy needs to exist, without a build.
add_custom_target(leaseline_moc)
add_dependencies(leaseline_moc leaseline_tests_autogen leaseline_bench_autogen)

add_subdirectory(fuzz)
