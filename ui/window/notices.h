#pragma once

#include "ui/session.h"
#include "ui/theme.h"

/// What the window says about its session, apart from the data.
namespace leaseline::ui {

struct Notice {
    /// What its button does. Trust agrees to send a token to the scheduler pods.
    enum class Remedy { None, Trust, StartPage };
    Level level = Level::Neutral;
    QString text;
    Remedy remedy = Remedy::None;
};

/// What takes the timeline's place while there is none: a title, and more.
std::optional<std::pair<QString, QString>> placeholderOf(const Session& session);

Notice clusterNoticeOf(const Session& session);

/// For the status bar.
QString statusOf(const Session& session);

/// With `~` for the home folder.
QString shortPath(const QString& path);

} // namespace leaseline::ui
