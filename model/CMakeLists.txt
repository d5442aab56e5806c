if(NOT TARGET yaml-cpp::yaml-cpp)
    add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

# No Qt Gui, Widgets or Charts here: the model can't draw, or open a dialog.
add_library(leaseline_model STATIC)

# Makes a folder a target. It may include only the folders in USES, which must stand above it in this file, and the
# folders that those use. LIBRARIES are passed on to its users, and PRIVATE_LIBRARIES are not.
function(leaseline_folder folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES;PRIVATE_LIBRARIES")
    string(MAKE_C_IDENTIFIER "model/${folder}" target)
    add_library(${target} OBJECT)
    leaseline_sources(${target} ${folder})
    target_link_libraries(${target} PUBLIC ${arg_LIBRARIES} PRIVATE ${arg_PRIVATE_LIBRARIES})
    target_link_libraries(leaseline_model PUBLIC ${target})

    set(allowed model/${folder})
    foreach(used IN LISTS arg_USES)
        string(MAKE_C_IDENTIFIER "model/${used}" used_target)
        get_target_property(more ${used_target} LEASELINE_ALLOWED_FOLDERS)
        list(APPEND allowed ${more})
        target_link_libraries(${target} PUBLIC ${used_target})
    endforeach()
    list(REMOVE_DUPLICATES allowed)
    set_target_properties(${target} PROPERTIES LEASELINE_ALLOWED_FOLDERS "${allowed}")

    get_target_property(sources ${target} SOURCES)
    set(checked ${CMAKE_CURRENT_BINARY_DIR}/${target}.checked)
    add_custom_command(OUTPUT ${checked} DEPENDS ${sources} checkincludes.cmake VERBATIM
        COMMAND ${CMAKE_COMMAND} -D FOLDER=${CMAKE_CURRENT_SOURCE_DIR}/${folder} "-DALLOWED=${allowed}"
            -P ${CMAKE_CURRENT_SOURCE_DIR}/checkincludes.cmake
        COMMAND ${CMAKE_COMMAND} -E touch ${checked}
        COMMENT "Checking the includes of model/${folder}")
    target_sources(${target} PRIVATE ${checked})

    # Precompiling takes several seconds, so all folders share two sets of headers: with Qt Network, and without.
    set(headers <QObject> <QDateTime> <QHash> <QJsonObject> <QRegularExpression> <algorithm> <chrono> <deque> <map>
        <ranges> <variant>)
    if(folder STREQUAL "platform")
        target_precompile_headers(${target} PRIVATE ${headers})
    elseif(folder STREQUAL "kube/config")
        target_precompile_headers(${target} PRIVATE ${headers} <QSslSocket> <QTimer> <QUrl>)
    elseif("model/kube/config" IN_LIST allowed)
        target_precompile_headers(${target} REUSE_FROM model_kube_config)
    else()
        target_precompile_headers(${target} REUSE_FROM model_platform)
    endif()
endfunction()

leaseline_folder(platform LIBRARIES Qt6::Core)
include(CMakeDependentOption)
cmake_dependent_option(LEASELINE_POSIX "Use POSIX where Qt and standard C++ fall short" ON UNIX OFF)
set_source_files_properties(platform/portable.cpp platform/posix.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(LEASELINE_POSIX)
    set_source_files_properties(platform/portable.cpp PROPERTIES HEADER_FILE_ONLY ON)
else()
    set_source_files_properties(platform/posix.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()

leaseline_folder(base USES platform)

leaseline_folder(kube USES base LIBRARIES simdjson::simdjson)
leaseline_folder(kube/config USES kube LIBRARIES Qt6::Network PRIVATE_LIBRARIES yaml-cpp::yaml-cpp)
leaseline_folder(kube/auth USES kube/config)
leaseline_folder(kube/http USES kube/auth PRIVATE_LIBRARIES ZLIB::ZLIB)
leaseline_folder(kube/watch USES kube/http)
leaseline_folder(kube/tunnel USES kube/http LIBRARIES Qt6::WebSockets)

leaseline_folder(metrics USES base)
leaseline_folder(catalog USES metrics)
leaseline_folder(observation USES catalog)
leaseline_folder(recording USES observation LIBRARIES Qt6::Sql PRIVATE_LIBRARIES ZLIB::ZLIB)

leaseline_folder(collect/store/client USES kube/http metrics)
leaseline_folder(collect/store/scrapes USES collect/store/client observation)
leaseline_folder(collect/common USES collect/store/client kube/watch observation)
leaseline_folder(collect/store USES collect/common collect/store/scrapes)
leaseline_folder(collect/watch USES collect/common)
leaseline_folder(collect/poll USES collect/watch)
leaseline_folder(collect/scrape USES collect/watch kube/tunnel)
leaseline_folder(collect USES collect/poll collect/scrape collect/store)

leaseline_folder(timeline/storage USES metrics)
leaseline_folder(timeline USES timeline/storage observation)
leaseline_folder(phaselog USES timeline)
leaseline_folder(analysis/findings USES timeline)
leaseline_folder(analysis/fold/watch USES timeline)
leaseline_folder(analysis/fold/etcd USES timeline)
leaseline_folder(analysis/fold USES analysis/fold/etcd analysis/fold/watch analysis/findings)
leaseline_folder(analysis/figures/proof USES analysis/findings)
leaseline_folder(analysis/figures/apiserver USES analysis/figures/proof)
leaseline_folder(analysis/figures/etcd USES analysis/figures/apiserver)
leaseline_folder(analysis/figures/objectives USES analysis/figures/apiserver)
leaseline_folder(analysis/figures/schedulers USES timeline)
leaseline_folder(analysis/causes/incidents USES analysis/figures/apiserver)
leaseline_folder(analysis/causes USES analysis/causes/incidents analysis/figures/objectives)
leaseline_folder(analysis/figures USES analysis/causes analysis/figures/etcd analysis/figures/objectives analysis/figures/schedulers)

leaseline_folder(report/wording USES analysis/figures)
leaseline_folder(report/causes USES report/wording)
leaseline_folder(report/status USES report/causes)
leaseline_folder(report/formats USES report/status)
leaseline_folder(report/verdicts USES report/formats)
leaseline_folder(report/comparison USES report/verdicts)
leaseline_folder(report/runreport USES report/comparison)

leaseline_folder(feed USES analysis/fold collect recording)
