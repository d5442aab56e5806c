#pragma once

#include "app/command.h"

namespace leaseline::app {

/// The completions for the last of `words`, which are the arguments typed so far. The form is the one that kubectl asks
/// of a plugin: a line for each candidate, with any description after a tab. The last line is `:0` if the shell should
/// offer files when there is no candidate, and `:4` otherwise.
QString completionsFor(const QList<Command>& all, QStringList words);

} // namespace leaseline::app
