#pragma once

#include "ui/session.h"
#include "ui/theme.h"

/// What the window says about its session, apart from the data.
namespace leaseline::ui {

struct Notice {
    /// What the notice's button does. `Trust` agrees to send the user's token to the scheduler pods.
    enum class Remedy { None, Trust, StartPage };
    Level level = Level::Neutral;
    QString text;
    Remedy remedy = Remedy::None;
};

/// The title and the detail that are shown in place of the timeline while there is none.
std::optional<std::pair<QString, QString>> placeholderOf(const Session& session);

Notice clusterNoticeOf(const Session& session);

/// For the status bar.
QString statusOf(const Session& session);

/// With `~` for the home folder.
QString shortPath(const QString& path);

} // namespace leaseline::ui
