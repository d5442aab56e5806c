#pragma once

#include <functional>

namespace leaseline::app {

/// Calls this from the event loop on SIGINT, SIGTERM and SIGHUP, with the signal's number, so that work can end in
/// good order. A second signal of the same kind ends the process at once.
void onInterrupt(std::function<void(int)> handle);

/// Catches the same signals from now on, and holds them until `onInterrupt` is called.
void catchInterrupts();

} // namespace leaseline::app
