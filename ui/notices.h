#pragma once

#include "ui/session.h"
#include "ui/theme.h"

/// What the window says about its session, apart from the data.
namespace leaseline::ui {

struct Notice {
    Level level = Level::Neutral;
    QString text;
    /// The user can mend it by agreeing to send a token to the scheduler pods.
    bool asksForTrust = false;
};

/// What takes the timeline's place while there is none: a title, and more.
std::optional<std::pair<QString, QString>> placeholderOf(const Session& session);

Notice clusterNoticeOf(const Session& session);

/// For the status bar.
QString statusOf(const Session& session);

} // namespace leaseline::ui
