#pragma once

#include "app/command.h"

namespace leaseline::app {

/// For `--help`. The window's is also the overview of all commands.
QString helpFor(const Command& command, const QList<Command>& all);

/// The same words for all commands, as a man page. The build installs it.
QString manPage(const QList<Command>& all);

} // namespace leaseline::app
