#pragma once

#include "app/command.h"

namespace leaseline::app {

/// The text of `--help`. For the window it also lists all commands.
QString helpFor(const Command& command, const QList<Command>& all);

/// The help of all commands as a man page, which the build installs.
QString manPage(const QList<Command>& all);

} // namespace leaseline::app
