#pragma once

#include "app/command.h"

namespace leaseline::app {

/// What may stand in place of the last of `words`, which are the arguments typed so far. It is in the form that
/// kubectl asks of a plugin: a line for each candidate, with any description after a tab, and then `:0` if the shell
/// should offer files when there is none, or else `:4`.
QString completionsFor(const QList<Command>& all, QStringList words);

} // namespace leaseline::app
