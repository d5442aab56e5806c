#pragma once

#include "model/base/times.h"
#include "model/timeline/storage/history.h"

#include <QString>

namespace leaseline {

/// The time that requests spent at one stage, between two scrapes of one process.
struct Delay {
    Span span;
    QString replica;
    /// A verb, a priority level or a webhook.
    QString name;
    /// Of all those requests together.
    double seconds = 0;
    double count = 0;
    double rejected = 0;
};

/// The delays that are large enough to be part of a bottleneck, in the order of their ends. A healthy run has next to
/// none.
struct Delays {
    History<Delay> controllerLimiter;
    History<Delay> fairness;
    History<Delay> webhooks;
    /// WAL fsyncs.
    History<Delay> etcdSyncs;
};

} // namespace leaseline
