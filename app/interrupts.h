#pragma once

namespace leaseline::app {

/// Makes SIGINT, SIGTERM and SIGHUP end the event loop, so that a recording is completed. A second signal of
/// the same kind ends the process at once.
void quitOnInterrupt();

} // namespace leaseline::app
