add_library(leaseline_ui STATIC)
leaseline_sources(leaseline_ui . timeline/paint timeline/strips timeline/lanes timeline/interaction widgets panels
    export menus window compare)
qt_add_resources(leaseline_ui resources PREFIX / BASE ../resources FILES ../resources/leaseline.png ../resources/demo.leaseline)
target_link_libraries(leaseline_ui PUBLIC leaseline_model Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg)
if(TARGET Qt6::DBus)
    target_link_libraries(leaseline_ui PRIVATE Qt6::DBus)
endif()
target_precompile_headers(leaseline_ui PRIVATE
    <QApplication> <QJsonObject> <QNetworkRequest> <QPainter> <QTimer> <QWidget>
    <algorithm> <chrono> <map> <ranges> <variant>)
