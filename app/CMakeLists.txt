add_executable(leaseline)
leaseline_sources(leaseline . commands)
target_link_libraries(leaseline PRIVATE leaseline_ui)
target_precompile_headers(leaseline PRIVATE <QApplication> <QCommandLineParser> <QJsonObject> <QNetworkRequest> <map>)
