add_library(leaseline_ui STATIC)
leaseline_sources(leaseline_ui . timeline panels export)
target_link_libraries(leaseline_ui PUBLIC leaseline_model Qt6::Widgets PRIVATE Qt6::Charts)
target_precompile_headers(leaseline_ui PRIVATE
    <QApplication> <QJsonObject> <QNetworkRequest> <QPainter> <QTimer> <QWidget>
    <algorithm> <chrono> <map> <ranges> <variant>)
