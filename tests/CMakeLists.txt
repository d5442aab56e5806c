find_package(Qt6 REQUIRED COMPONENTS Test DBus)

# One binary holds all suites, and CTest runs each by the name of its file.
add_executable(leaseline_tests)
set(folders base kube metrics collect recording analysis report ui app e2e)
leaseline_sources(leaseline_tests support ${folders})
target_link_libraries(leaseline_tests PRIVATE leaseline_ui Qt6::Test Qt6::DBus ZLIB::ZLIB)
target_compile_definitions(leaseline_tests PRIVATE
    LEASELINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" LEASELINE_PROGRAM="$<TARGET_FILE:leaseline>")
target_precompile_headers(leaseline_tests PRIVATE
    <QTest> <QJsonArray> <QJsonDocument> <QJsonObject> <QNetworkReply> <QProcess> <QTemporaryDir> <QTcpServer>
    <QTimer> <algorithm> <chrono> <map> <variant>)
add_dependencies(leaseline_tests leaseline)

foreach(folder IN LISTS folders)
    file(GLOB suites CONFIGURE_DEPENDS ${folder}/tst_*.cpp)
    foreach(suite IN LISTS suites)
        string(REGEX REPLACE ".*/tst_(.*)\\.cpp" "\\1" name ${suite})
        add_test(NAME ${folder}/${name} COMMAND leaseline_tests ${name})
        set_tests_properties(${folder}/${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
        if(folder STREQUAL "e2e")
            # A control plane needs the processors to itself, or its elections go wrong.
            set_tests_properties(${folder}/${name} PROPERTIES LABELS lab RUN_SERIAL ON)
        endif()
    endforeach()
endforeach()

# What clang-tidy needs to exist, without a build.
add_custom_target(leaseline_moc)
add_dependencies(leaseline_moc leaseline_tests_autogen)
if(CMAKE_DISABLE_PRECOMPILE_HEADERS)
    set_target_properties(leaseline_tests PROPERTIES AUTOGEN_ORIGIN_DEPENDS OFF)
endif()

add_subdirectory(fuzz)
