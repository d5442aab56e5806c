add_executable(leaseline)
leaseline_sources(leaseline .)
target_link_libraries(leaseline PRIVATE leaseline_ui)
target_precompile_headers(leaseline PRIVATE <QApplication> <QCommandLineParser> <QJsonObject> <QNetworkRequest> <map>)

install(TARGETS leaseline)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/leaseline)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/leaseline)
install(FILES ${PROJECT_SOURCE_DIR}/resources/rbac.yaml DESTINATION ${CMAKE_INSTALL_DATADIR}/leaseline)
